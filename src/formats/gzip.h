#pragma once

#include "os/files.h"

enum {
    GZIP_MOST_BYTES = 384 << 20
}; // when inflated

bool gzip_recognize(Span content);
bool gzip_inflate(Span content, Bytes *plain, Error *error);
// Compresses what `write` writes. Refuses what gzip_inflate would not read back.
bool gzip_write(StreamWriter *write, const void *context, FILE *stream, Error *error);
