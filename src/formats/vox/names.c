#include "formats/vox/names.h"

#include "formats/debug_text.h"
#include "formats/gzip.h"

#include <inttypes.h>

static bool write_lines(const void *debug, FILE *stream, Error *error)
{
    return debug_text_write(debug, stream, error);
}

static bool write_gzipped(const void *debug, FILE *stream, Error *error)
{
    return gzip_write(write_lines, debug, stream, error);
}

bool vox_names_encode(const DebugInfo *debug, Bytes *content, Error *error)
{
    return bytes_capture(write_gzipped, debug, content, error);
}

static bool read_lines(DebugInfo *debug, Span text, Error *error)
{
    if (!text_check_plain(text, error))
        return false;
    for (Lines lines = lines_of(text); lines_next(&lines);) {
        Span rest = lines.line;
        const Span keyword = span_take_word(&rest);
        if (!debug_text_is_keyword(keyword))
            return fail_input(error,
                              "line %" PRIu64 " is not a signal, region, display, key or memory",
                              lines.number);
        if (!debug_text_read_line(debug, keyword, rest, error))
            return fail_within(error, "line %" PRIu64 ": ", lines.number);
    }
    return true;
}

bool vox_names_read(Reader *reader, Span content)
{
    Bytes text = {0};
    const bool read = gzip_inflate(content, &text, reader->error) &&
                      read_lines(&reader->loaded->circuit->debug, bytes_span(&text), reader->error);
    ARRAY_FREE(text);
    if (read)
        return debug_text_finish(reader);
    error_prefix(reader->error, "the chunk with the names of its signals: ");
    return reader_blame(reader, 0, 0);
}
