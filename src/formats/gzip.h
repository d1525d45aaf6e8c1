#pragma once

#include "os/files.h"

enum {
    GZIP_MOST_BYTES = 384 << 20
}; // when inflated

bool gzip_recognize(Span content);
bool gzip_inflate(Span content, Bytes *plain, Error *error);
// Refuses what gzip_inflate would not read back.
bool gzip_deflate(Span plain, FILE *stream, Error *error);
