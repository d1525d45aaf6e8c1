#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

Span span_from(Span span, size_t offset)
{
    offset = MIN(offset, span.size);
    return (Span){span.at + offset, span.size - offset};
}

Span span_trim_end(Span span)
{
    while (span.size && is_blank(span.at[span.size - 1]))
        span.size--;
    return span;
}

Span span_trim(Span span)
{
    while (span.size && is_blank(span.at[0]))
        span = span_from(span, 1);
    return span_trim_end(span);
}

bool span_is(Span span, const char *text)
{
    return span_equals(span, span_of(text));
}

bool span_is_any_case(Span span, const char *text)
{
    return span.size == strlen(text) && strncasecmp(span.at, text, span.size) == 0;
}

bool span_starts(Span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.at, prefix, size) == 0;
}

bool span_equals(Span a, Span b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

bool span_contains(Span span, const char *text)
{
    return span.size && memmem(span.at, span.size, text, strlen(text));
}

bool span_only(Span span, const char *alphabet)
{
    bool allowed[UINT8_MAX + 1] = {0};
    for (; *alphabet; alphabet++)
        allowed[(uint8_t)*alphabet] = true;
    for (size_t i = 0; i < span.size; i++)
        if (!allowed[(uint8_t)span.at[i]])
            return false;
    return true;
}

char *span_copy(Span span)
{
    return memory_check(strndup(span.size ? span.at : "", span.size));
}

char *text_copy(const char *text)
{
    return memory_check(strdup(text));
}

Span span_last_name(Span path)
{
    while (span_contains(path, "."))
        span_take_until(&path, ".");
    return path;
}

bool span_take_prefix(Span *rest, const char *prefix)
{
    if (!span_starts(*rest, prefix))
        return false;
    *rest = span_from(*rest, strlen(prefix));
    return true;
}

Span span_take_until(Span *rest, const char *separator)
{
    const char *found = memmem(rest->at, rest->size, separator, strlen(separator));
    const Span head = {rest->at, found ? (size_t)(found - rest->at) : rest->size};
    *rest = span_from(*rest, head.size + strlen(separator));
    return head;
}

Span span_take_all(Span *rest, const char *alphabet)
{
    Span taken = {rest->at, 0};
    while (taken.size < rest->size && taken.at[taken.size] &&
           strchr(alphabet, taken.at[taken.size]))
        taken.size++;
    *rest = span_from(*rest, taken.size);
    return taken;
}

Span span_take_word(Span *rest)
{
    *rest = span_trim(*rest);
    Span word = {rest->at, 0};
    while (word.size < rest->size && !is_blank(word.at[word.size]))
        word.size++;
    *rest = span_trim(span_from(*rest, word.size));
    return word;
}

Lines lines_of(Span text)
{
    span_take_prefix(&text, "\xef\xbb\xbf");
    return (Lines){.rest = text, .line = {text.at, 0}};
}

bool lines_next(Lines *lines)
{
    if (!lines->rest.size)
        return false;
    Span line = {lines->rest.at, 0};
    while (line.size < lines->rest.size && line.at[line.size] != '\n' && line.at[line.size] != '\r')
        line.size++;
    lines->rest = span_from(lines->rest, line.size);
    // Windows makes CR CR LF of a CRLF that it converts again.
    if (!span_take_prefix(&lines->rest, "\r\r\n") && !span_take_prefix(&lines->rest, "\r\n"))
        lines->rest = span_from(lines->rest, 1);
    lines->line = span_trim_end(line);
    lines->number++;
    return true;
}

Span text_before_comment(Span line)
{
    for (size_t i = 0; i + 1 < line.size; i++)
        if (line.at[i] == '/' && line.at[i + 1] == '/' && (i == 0 || is_blank(line.at[i - 1])))
            return span_trim_end((Span){line.at, i});
    return line;
}

size_t text_character_size(Span text)
{
    const size_t size = span_starts(text, "'\\") ? 4 : 3;
    return text.size >= size && text.at[0] == '\'' && text.at[size - 1] == '\'' ? size : 0;
}

char *text_find_last(const char *text, char wanted)
{
    const char *last = NULL;
    for (Span rest = span_of(text); rest.size;) {
        const char *letter = rest.at;
        if (*letter == wanted)
            last = letter;
        rest = span_from(rest, 1);
        if (*letter == '=')
            rest = span_from(rest, text_character_size(rest));
    }
    return (char *)last;
}

// The size of a character at `place` in a line, if it stands where a value may.
static size_t value_character_size(Span line, size_t place)
{
    const bool may_be_value = !place || strchr(" \t=>", line.at[place - 1]);
    return may_be_value ? text_character_size(span_from(line, place)) : 0;
}

// Removes a word from the front of `line`, and writes it without its quotes. `word` may be NULL.
// Returns its size, or SIZE_MAX if a quote is left open.
static size_t take_quoted_word(Span *line, char *word)
{
    const Span whole = *line;
    const char *character_end = whole.at;
    size_t size = 0;
    bool quoted = false;
    while (line->size && (quoted || line->at < character_end || !is_blank(line->at[0]))) {
        if (!quoted && line->at >= character_end)
            character_end = line->at + value_character_size(whole, whole.size - line->size);
        const char letter = line->at[0];
        const bool is_quote = letter == '"' && line->at >= character_end;
        *line = span_from(*line, 1);
        const bool doubled = is_quote && quoted && span_take_prefix(line, "\"");
        if (is_quote && !doubled) {
            quoted = !quoted;
            continue;
        }
        if (word)
            word[size] = letter;
        size++;
    }
    return quoted ? SIZE_MAX : size;
}

bool text_split(Span line, Strings *words, Error *error)
{
    for (line = span_trim(line); line.size && !span_starts(line, "//"); line = span_trim(line)) {
        Span ahead = line;
        const size_t size = take_quoted_word(&ahead, NULL);
        if (size == SIZE_MAX)
            return fail_input(error, "a quote is never closed");
        if (!ARRAY_TRY_RESERVE(*words, words->count + 1, error))
            return false;
        char *word = memory_try(size + 1, 1, error);
        if (!word)
            return false;
        take_quoted_word(&line, word);
        ARRAY_PUSH(*words, word);
    }
    return true;
}

Span text_take_until_unquoted(Span *rest, const char *separator)
{
    const Span text = *rest;
    bool quoted = false;
    for (size_t i = 0; i < text.size; i++) {
        const size_t character = quoted ? 0 : value_character_size(text, i);
        i += character ? character - 1 : 0;
        quoted ^= text.at[i] == '"';
        *rest = span_from(text, i);
        if (!quoted && span_take_prefix(rest, separator))
            return (Span){text.at, i};
    }
    *rest = span_from(text, text.size);
    return text;
}

void text_write_word(FILE *stream, const char *word)
{
    if (*word && !strpbrk(word, " \t\"/>")) {
        fputs(word, stream);
        return;
    }
    fputc('"', stream);
    for (; *word; word++) {
        if (*word == '"')
            fputc('"', stream);
        fputc(*word, stream);
    }
    fputc('"', stream);
}

bool text_check_plain(Span text, Error *error)
{
    if (span_starts(text, "\xff\xfe") || span_starts(text, "\xfe\xff"))
        return fail_input(error, "the text is UTF-16 or UTF-32; save it as UTF-8");
    const char *zero = memchr(text.at, 0, text.size);
    if (!zero)
        return true;
    return fail_input(error, "byte %td: a zero byte, so this is not UTF-8 text", zero - text.at);
}

// Returns the size of the first character. A stray byte has size 1 and code -1.
static size_t decode(Span text, int32_t *code)
{
    const utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.at, (utf8proc_ssize_t)text.size, code);
    return size > 0 ? (size_t)size : 1;
}

int32_t text_take_character(Span *rest)
{
    int32_t code = (uint8_t)rest->at[0];
    const size_t size = code < 0x80 ? 1 : decode(*rest, &code);
    *rest = span_from(*rest, size);
    return code;
}

CharacterName text_of_character(int32_t code)
{
    CharacterName name = {""};
    utf8proc_encode_char(code < ' ' ? '?' : code, (uint8_t *)name.text);
    return name;
}

bool text_is_blank(int32_t code)
{
    if (code < 0x80)
        return code == ' ' || code == '\t';
    const utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF;
}

void text_blame_odd_blank(Span line, Error *error)
{
    for (Span rest = text_before_comment(line); rest.size;) {
        const Span from = rest;
        const int32_t code = text_take_character(&rest);
        if (code >= 0x80 && text_is_blank(code)) {
            error_append(error, "; the line has a blank that is not a plain space, %s",
                         text_name_character(from).text);
            return;
        }
    }
}

char *text_printable(Span text)
{
    enum {
        REPLACEMENT = 0xfffd,
        REPLACEMENT_SIZE = 3
    };
    char *result = memory_zeroed(text.size + 1, REPLACEMENT_SIZE);
    for (char *end = result; text.size;) {
        int32_t code;
        text = span_from(text, decode(text, &code));
        if (code == '\t')
            code = ' ';
        if (code < 0 || code == 0xfffe || code == 0xffff ||
            (code != '\n' && utf8proc_category(code) == UTF8PROC_CATEGORY_CC))
            code = REPLACEMENT;
        end += utf8proc_encode_char(code, (uint8_t *)end);
    }
    return result;
}

CharacterName text_name_character(Span text)
{
    CharacterName name;
    int32_t code;
    const int size = (int)decode(text, &code);
    if (code == '\t')
        snprintf(name.text, sizeof name.text, "tab");
    else if (code < ' ')
        snprintf(name.text, sizeof name.text, "byte 0x%02x", (uint8_t)text.at[0]);
    else if (size == 1)
        snprintf(name.text, sizeof name.text, "'%c'", code);
    else
        snprintf(name.text, sizeof name.text, "'%.*s' (U+%04X)", size, text.at, (uint32_t)code);
    return name;
}

enum {
    LONGEST_SUGGESTION = 64
};

// Insertions, deletions, replacements and swaps, ignoring case.
static size_t edit_distance(Span a, Span b)
{
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            size_t best = i + j;
            if (i && j) {
                const bool differ = tolower((uint8_t)a.at[i - 1]) != tolower((uint8_t)b.at[j - 1]);
                best = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.size][b.size];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    const Span typed = span_of(suggestion->word), meant = span_of(candidate);
    if (MAX(typed.size, meant.size) > LONGEST_SUGGESTION)
        return;
    const size_t distance = edit_distance(typed, meant);
    // An option's dashes are no sign of likeness, and a third of the letters is as much as a slip
    // changes.
    const size_t letters = typed.size - strspn(typed.at, "-");
    if (distance > MAX(letters / 3, 1) || (suggestion->hint[0] && distance >= suggestion->distance))
        return;
    suggestion->distance = distance;
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", candidate);
}

char *text_wrap(const char *text, size_t columns)
{
    char *wrapped = text_copy(text), *line = wrapped, *blank = NULL;
    for (char *letter = wrapped; *letter; letter++) {
        if (*letter == '\n') {
            line = letter + 1;
            blank = NULL;
        } else if (*letter == ' ') {
            blank = letter;
        } else if (blank && (size_t)(letter - line) >= columns) {
            *blank = '\n';
            line = blank + 1;
            blank = NULL;
        }
    }
    return wrapped;
}

bool text_is_one_line(const char *text)
{
    char *printable = text_printable(span_of(text));
    const bool plain = strcmp(printable, text) == 0 && !strchr(text, '\n');
    free(printable);
    return plain;
}

bool text_check_name(const char *kind, const char *name, Error *error)
{
    return text_is_one_line(name) ||
           fail_input(error, "the %s '%s' is not one line of UTF-8 text", kind, name);
}

FILE *text_stream_open(TextStream *text)
{
    *text = (TextStream){0};
    text->stream = memory_check(open_memstream(&text->text, &text->size));
    return text->stream;
}

char *text_stream_close(TextStream *text)
{
    const bool failed = ferror(text->stream);
    if (fclose(text->stream) != 0 || failed)
        memory_exhausted();
    return memory_check(text->text);
}

size_t text_count_characters(const char *text)
{
    size_t characters = 0;
    for (Span rest = span_of(text); rest.size; characters++)
        text_take_character(&rest);
    return characters;
}

char *text_with_plain_lines(Span text)
{
    TextStream plain;
    FILE *stream = text_stream_open(&plain);
    for (Lines lines = lines_of(text); lines_next(&lines);) {
        fwrite(lines.line.at, 1, lines.line.size, stream);
        fputc('\n', stream);
    }
    return text_stream_close(&plain);
}

// On a mismatch, the last '*' takes one more letter.
bool text_matches(const char *pattern, const char *name)
{
    const char *star = NULL, *resumed = name;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resumed = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resumed;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
