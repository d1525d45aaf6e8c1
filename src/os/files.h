// Reading files, and making and listing folders.
#pragma once

#include "os/paths.h"

typedef ARRAY(char) Bytes;

static inline Span bytes_span(const Bytes *bytes)
{
    return (Span){bytes->items ? bytes->items : "", bytes->count}; // libc takes no NULL
}

enum {
    FILE_MOST_BYTES = INT32_MAX
};

typedef bool StreamWriter(const void *context, FILE *stream, Error *error);
// Gathers what `write` writes in `bytes`, which must be empty. Free it whatever the result.
bool bytes_capture(StreamWriter *write, const void *context, Bytes *bytes, Error *error);

// The error does not name the file.
bool file_read(const char *path, Bytes *bytes, Error *error);
// The same for a file that must be plain text. This error does name it.
bool file_read_text(const char *path, Bytes *bytes, Error *error);

// A file in TMPDIR to write and read back, which has no name and goes when it is closed; or NULL.
FILE *file_open_scratch(Error *error);

// Tells files apart, and changes whenever one is written. 0 if it is missing, or is no regular file
// or folder.
typedef uint64_t FileStamp;
FileStamp file_stamp(const char *path);

bool folder_create(const char *path, Error *error);
// Appends the paths of the entries that are not hidden, sorted by name.
bool folder_list(const char *path, Strings *entries, Error *error);
