// Lines and words of text held in memory.
#pragma once

#include "base/error.h"
#include "base/strings.h"

#include <stdint.h>
#include <stdio.h>

// Bytes that someone else owns, with no terminator.
typedef struct {
    const char *at;
    size_t size;
} Span;

// For printf: "%.*s". Shows at most a screen line, since the span may be a whole file.
#define SHOW(span) (int)((span).size < 80 ? (span).size : 80), (span).at

#define DECIMAL_DIGITS "0123456789"

Span span_of(const char *text);
Span span_from(Span span, size_t offset);
Span span_trim(Span span);
Span span_trim_end(Span span);
bool span_is(Span span, const char *text);
bool span_is_any_case(Span span, const char *text);
bool span_starts(Span span, const char *prefix);
bool span_equals(Span a, Span b);
bool span_contains(Span span, const char *text);
// Whether every byte is one of `alphabet`.
bool span_only(Span span, const char *alphabet);
char *span_copy(Span span) NEVER_NULL;
char *text_copy(const char *text) NEVER_NULL;
// What follows the last dot of a path such as `cpu.alu.sum`, or else all of it.
Span span_last_name(Span path);

// These remove what they match from the front of `rest`.
bool span_take_prefix(Span *rest, const char *prefix);
// Up to the first `separator`, which is dropped too, or all that is left.
Span span_take_until(Span *rest, const char *separator);
// As many bytes as are in `alphabet`, which may be none.
Span span_take_all(Span *rest, const char *alphabet);
// Up to the next blank; empty at the end.
Span span_take_word(Span *rest);

typedef struct {
    Span rest;
    Span line;       // without its ending and trailing blanks
    uint64_t number; // of `line`, from 1
} Lines;

// Drops a byte-order mark. Lines end in LF, CRLF or CR.
Lines lines_of(Span text);
bool lines_next(Lines *lines);

// A character is written as in 'H', ' ' or '\n'. Returns how many bytes one takes at the start of
// `text`, or 0.
size_t text_character_size(Span text);
// As strrchr, but it passes over a character that follows '=', as in a='='.
char *text_find_last(const char *text, char wanted);

// A copy with no byte-order mark or trailing blanks, in which each line ends in LF.
char *text_with_plain_lines(Span text) NEVER_NULL;

// The part of a line before a `//` that stands first or after a blank.
Span text_before_comment(Span line);
// Appends the words before any comment. A word may be in double quotes, with "" for a quote.
// The characters ' ' and '"' stay whole.
bool text_split(Span line, Strings *words, Error *error);
// As span_take_until, but a separator in double quotes is part of a word.
Span text_take_until_unquoted(Span *rest, const char *separator);
// Writes a word so that text_split reads it back.
void text_write_word(FILE *stream, const char *word);

// Fails, naming the cause, on UTF-16 and on binary data.
bool text_check_plain(Span text, Error *error);
// Valid UTF-8 that is safe in JSON, XML and a terminal: stray bytes and control characters other
// than newline become U+FFFD.
char *text_printable(Span text) NEVER_NULL;

typedef struct {
    char text[32];
} CharacterName;
// Names the first character of `text` for a message.
CharacterName text_name_character(Span text);
// The character itself.
CharacterName text_of_character(int32_t code);
// Removes the first character, which must exist, and returns its code; -1 for a stray byte.
int32_t text_take_character(Span *rest);
size_t text_count_characters(const char *text);
// A space of any width, a tab, or an invisible formatting character.
bool text_is_blank(int32_t code);
// For a line that was refused. Text that is pasted from a page often has blanks that only look like
// spaces, and the message gains the first of them.
void text_blame_odd_blank(Span line, Error *error);

// Whether the name fits a pattern in which `*` stands for any text, and nothing else is special.
bool text_matches(const char *pattern, const char *name);

// Finds the candidate that a mistyped word most likely meant.
typedef struct {
    const char *word;
    size_t distance;
    char hint[128]; // "; did you mean 'x'?", or empty while nothing is close
} Suggestion;
void suggestion_consider(Suggestion *suggestion, const char *candidate);

// The ending of a noun that follows `count`.
static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// Breaks lines at blanks, so that they have at most `columns` bytes where the words allow.
char *text_wrap(const char *text, size_t columns) NEVER_NULL;

// Whether it is printable as it stands, and has no line break.
bool text_is_one_line(const char *text);
// Fails unless it is. `kind` is what the message calls it, such as "port name".
bool text_check_name(const char *kind, const char *name, Error *error);

// Text that is written to memory. It must stay where it is while it is open.
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} TextStream;

FILE *text_stream_open(TextStream *text) NEVER_NULL;
// Returns the text, to be freed.
char *text_stream_close(TextStream *text) NEVER_NULL;
