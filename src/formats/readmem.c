#include "formats/readmem.h"

#include "base/parse.h"

#include <ctype.h>

ReadmemScan readmem_begin(Span text)
{
    return (ReadmemScan){.lines = lines_of(text), .rest = span_of("")};
}

static void note_odd_comment(ReadmemScan *scan, bool is_odd)
{
    if (is_odd && !scan->odd_comment)
        scan->odd_comment = scan->lines.number;
}

// Returns whether a word follows on this line.
static bool skip_comments(ReadmemScan *scan)
{
    while ((scan->rest = span_trim(scan->rest)).size) {
        if (scan->open_comment) {
            scan->open_comment = span_contains(scan->rest, "*/") ? 0 : scan->open_comment;
            span_take_until(&scan->rest, "*/");
        } else if (span_take_prefix(&scan->rest, "/*")) {
            scan->open_comment = scan->lines.number;
        } else if (span_starts(scan->rest, "//")) {
            note_odd_comment(scan, span_contains(scan->rest, "/*"));
            scan->rest.size = 0;
        } else {
            return true;
        }
    }
    return false;
}

static Span take_word(Span *rest)
{
    size_t size = 1;
    while (size < rest->size && !isspace((unsigned char)rest->at[size]) && rest->at[size] != '/')
        size++;
    const Span word = {rest->at, size};
    *rest = span_from(*rest, size);
    return word;
}

bool readmem_next(ReadmemScan *scan, Error *error)
{
    while (!skip_comments(scan)) {
        if (!lines_next(&scan->lines))
            return false;
        scan->rest = scan->lines.line;
    }
    const Span word = scan->word = take_word(&scan->rest);
    note_odd_comment(scan, span_starts(scan->rest, "/"));
    scan->is_address =
        span_starts(word, "@") && parse_digits(span_from(word, 1), 16, &scan->address);
    if (scan->is_address ||
        (span_only(word, "0123456789abcdefABCDEFxXzZ_") && !span_only(word, "_")))
        return true;
    error_set(error, ERROR_INPUT, "'%.*s' is not a number, an @address or a comment", SHOW(word));
    if (span_starts(word, ":"))
        error_append(error, "; if this is Intel HEX, convert it with 'objcopy -I ihex -O binary'");
    text_blame_odd_blank(word, error);
    return false;
}
