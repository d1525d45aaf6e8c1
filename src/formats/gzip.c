#include "formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW = MAX_WBITS + 16, // zlib's way to ask for the gzip wrapper
    CHUNK = 1 << 16,
};

bool gzip_recognize(Span content)
{
    return span_starts(content, "\x1f\x8b");
}

static bool inflate_members(z_stream *z, Span content, Bytes *plain, Error *error)
{
    while (plain->count <= GZIP_MOST_BYTES) {
        if (!ARRAY_TRY_RESERVE(*plain, plain->count + CHUNK, error))
            return false;
        const size_t room = MIN(plain->capacity, GZIP_MOST_BYTES + 1) - plain->count;
        z->next_out = (uint8_t *)plain->items + plain->count;
        z->avail_out = (uInt)room;
        const int result = inflate(z, Z_NO_FLUSH);
        plain->count += room - z->avail_out;

        const size_t offset = content.size - z->avail_in;
        if (result == Z_MEM_ERROR)
            return fail_memory(error);
        if (result != Z_OK && result != Z_STREAM_END)
            return fail_input(error, "byte %zu: the gzip data is %s", offset,
                              z->msg ? "damaged" : "truncated");
        if (result == Z_STREAM_END && plain->count <= GZIP_MOST_BYTES) {
            if (!gzip_recognize(span_from(content, offset)))
                return true;
            inflateReset(z);
        }
    }
    return fail_input(error, "it inflates to more than the limit of %d bytes", GZIP_MOST_BYTES);
}

bool gzip_inflate(Span content, Bytes *plain, Error *error)
{
    z_stream z = {.next_in = (const uint8_t *)content.at, .avail_in = (uInt)content.size};
    if (inflateInit2(&z, GZIP_WINDOW) != Z_OK)
        return fail_memory(error);
    const bool inflated = inflate_members(&z, content, plain, error);
    inflateEnd(&z);
    return inflated;
}

static bool deflate_all(Span plain, FILE *stream, Error *error)
{
    if (plain.size > GZIP_MOST_BYTES)
        return fail_input(error,
                          "%zu bytes is over the limit of %d for a gzipped file; drop the .gz",
                          plain.size, GZIP_MOST_BYTES);
    z_stream z = {.next_in = (const uint8_t *)plain.at, .avail_in = (uInt)plain.size};
    if (deflateInit2(&z, 3, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return fail_memory(error);
    for (int result = Z_OK; result == Z_OK;) {
        uint8_t chunk[CHUNK];
        z.next_out = chunk;
        z.avail_out = sizeof chunk;
        result = deflate(&z, Z_FINISH);
        fwrite(chunk, 1, sizeof chunk - z.avail_out, stream);
    }
    deflateEnd(&z);
    return true;
}

bool gzip_write(StreamWriter *write, const void *context, FILE *stream, Error *error)
{
    Bytes plain = {0};
    const bool written = bytes_capture(write, context, &plain, error) &&
                         deflate_all(bytes_span(&plain), stream, error);
    ARRAY_FREE(plain);
    return written;
}
