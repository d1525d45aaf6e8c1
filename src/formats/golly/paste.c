#include "formats/golly/paste.h"

#include <ctype.h>

#define DATA_ALPHABET "0123456789.boABC$/! \t"

enum {
    SEARCHED_BYTES = 1 << 16
};

// The size of the blank at the start of `text`, or 0. An invisible character counts as one.
static size_t blank_size(Span text)
{
    Span rest = text;
    const int32_t code = text.size ? text_take_character(&rest) : 0;
    return text_is_blank(code) ? text.size - rest.size : 0;
}

static void skip_blanks(Span *rest)
{
    for (size_t size; (size = blank_size(*rest));)
        *rest = span_from(*rest, size);
}

static bool take_sign(Span *rest, const char *sign)
{
    skip_blanks(rest);
    const size_t size = strlen(sign);
    if (rest->size < size || !span_is_any_case((Span){rest->at, size}, sign))
        return false;
    *rest = span_from(*rest, size);
    return true;
}

static bool take_number(Span *rest)
{
    skip_blanks(rest);
    return span_take_all(rest, DECIMAL_DIGITS).size;
}

// These leave `rest` as it was unless they match.
static bool take_side(Span *rest, const char *axis, bool follows)
{
    Span after = *rest;
    if ((follows && !take_sign(&after, ",")) || !take_sign(&after, axis) ||
        !take_sign(&after, "=") || !take_number(&after))
        return false;
    *rest = after;
    return true;
}

static bool take_rule(Span *rest)
{
    Span after = *rest;
    if (!take_sign(&after, ",") || !take_sign(&after, "rule") || !take_sign(&after, "=") ||
        !take_sign(&after, "WireWorld"))
        return false;
    span_take_prefix(&after, "3D");
    Span grid = after;
    if (take_sign(&grid, ":") && (take_sign(&grid, "P") || take_sign(&grid, "T")) &&
        take_number(&grid)) {
        after = grid;
        if (take_sign(&grid, ",") && take_number(&grid))
            after = grid;
    }
    *rest = after;
    return true;
}

static bool take_sizes(Span *rest)
{
    Span after = *rest;
    if (!take_side(&after, "x", false) || !take_side(&after, "y", true))
        return false;
    take_side(&after, "z", true);
    *rest = after;
    return true;
}

// A header at the start of a line is preferred, since a comment may quote one.
static const char *find_header(Span text)
{
    const char *within_line = NULL;
    bool at_start = true;
    for (size_t i = 0; i < MIN(text.size, SEARCHED_BYTES); i++) {
        const char letter = text.at[i];
        Span rest = span_from(text, i);
        if (tolower((uint8_t)letter) == 'x' && take_sizes(&rest)) {
            if (at_start)
                return text.at + i;
            within_line = within_line ? within_line : text.at + i;
        }
        at_start =
            letter == '\n' || letter == '\r' || (at_start && (letter == ' ' || letter == '\t'));
    }
    return within_line;
}

bool paste_has_header(Span text)
{
    return find_header(text) != NULL;
}

static void append(Bytes *clean, Span text)
{
    memcpy(clean->items + clean->count, text.at, text.size);
    clean->count += text.size;
}

static void append_with_plain_blanks(Bytes *clean, Span text)
{
    while (text.size) {
        const size_t blank = blank_size(text);
        append(clean, blank ? span_of(" ") : (Span){text.at, 1});
        text = span_from(text, MAX(blank, 1));
    }
}

static Span without_quoting(Span line)
{
    while (take_sign(&line, ">"))
        continue;
    skip_blanks(&line);
    return line;
}

// Only the comments are kept. Returns whether there was other text.
static bool tidy_preamble(Span preamble, Bytes *clean)
{
    bool dropped = false;
    for (Lines lines = lines_of(preamble); lines_next(&lines);) {
        Span line = without_quoting(lines.line);
        const char *comment = memchr(line.at, '#', line.size);
        const Span words = {line.at, comment ? (size_t)(comment - line.at) : line.size};
        dropped |= words.size > 0;
        append(clean, span_from(line, words.size));
        if (comment || lines.line.at + lines.line.size < preamble.at + span_trim_end(preamble).size)
            append(clean, span_of("\n"));
    }
    return dropped;
}

// The header goes on a line of its own. Returns what follows it.
static Span tidy_header(Span text, Bytes *clean)
{
    Span rest = text;
    take_sizes(&rest);
    take_rule(&rest);
    Lines lines = lines_of(rest);
    lines_next(&lines);
    const Span same_line = without_quoting(lines.line);
    // Anything but cells is more of the header, such as the name of another rule.
    const bool has_data = memchr(same_line.at, '$', same_line.size) ||
                          memchr(same_line.at, '!', same_line.size) ||
                          (blank_size(rest) && same_line.size);
    const bool splits = has_data && span_only((Span){same_line.at, 1}, DATA_ALPHABET);
    const size_t size = (size_t)(rest.at - text.at) + (splits ? 0 : lines.line.size);
    append_with_plain_blanks(clean, (Span){text.at, size});
    append(clean, span_of("\n"));
    return splits ? rest : lines.rest;
}

// What follows the '!' stays as it is. Without one, a fence or a closing tag ends the data.
static bool tidy_data(Span text, Bytes *clean)
{
    for (Lines lines = lines_of(text); lines_next(&lines);) {
        const Span line = without_quoting(lines.line);
        if (span_starts(line, "```") || span_starts(line, "[/"))
            return true;
        const char *end = span_starts(line, "#") ? NULL : memchr(line.at, '!', line.size);
        const Span before = {lines.line.at, (size_t)(line.at - lines.line.at)};
        for (size_t i = 0; i < before.size; i++)
            append(clean, span_of(" "));
        append_with_plain_blanks(clean, (Span){line.at, end ? (size_t)(end - line.at) : line.size});
        if (end) {
            append(clean, span_from(text, (size_t)(end - text.at)));
            break;
        }
        append(clean, span_of("\n"));
    }
    return false;
}

// Most files are clean, and some are very large.
static bool is_clean(Span text, const char *header)
{
    for (Lines lines = lines_of((Span){text.at, (size_t)(header - text.at)}); lines_next(&lines);)
        if (span_trim(lines.line).size &&
            (!span_starts(span_trim(lines.line), "#") || !span_only((Span){header - 1, 1}, "\r\n")))
            return false;
    Lines lines = lines_of(span_from(text, (size_t)(header - text.at)));
    lines_next(&lines);
    Span rest = lines.line;
    take_sizes(&rest);
    take_rule(&rest);
    const Span data = span_take_until(&lines.rest, "!");
    return !rest.size && span_only(data, DATA_ALPHABET "\r\n") &&
           !memchr(lines.line.at, 0xc2, lines.line.size) &&
           !memchr(lines.line.at, 0xe2, lines.line.size);
}

bool paste_tidy(Span text, Bytes *clean, bool *dropped, Error *error)
{
    const char *header = find_header(lines_of(text).rest);
    *dropped = false;
    if (!header || is_clean(text, header))
        return true;
    // At most three line ends are added: before and after the header, and at the end.
    if (!ARRAY_TRY_RESERVE(*clean, text.size + 3, error))
        return false;
    const size_t offset = (size_t)(header - text.at);
    *dropped = tidy_preamble((Span){text.at, offset}, clean);
    *dropped |= tidy_data(tidy_header(span_from(text, offset), clean), clean);
    return true;
}
