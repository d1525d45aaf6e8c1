// Reading files and handling paths. "-" is standard input.
#pragma once

#include "base/text.h"

typedef ARRAY(char) Bytes;

static inline Span bytes_span(const Bytes *bytes)
{
    return (Span){bytes->items, bytes->count};
}

enum {
    FILE_MOST_BYTES = INT32_MAX
};

// The error does not name the file.
bool file_read(const char *path, Bytes *bytes, Error *error);

// Tells files apart, and changes whenever one is written. 0 if it is missing, or is no regular file
// or folder.
typedef uint64_t FileStamp;
FileStamp file_stamp(const char *path);

bool path_is_stream(const char *path);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
// A pipe, terminal or device.
bool path_is_special(const char *path);
// Whether both name one file, through whatever links, or would once it is made.
bool path_same_file(const char *a, const char *b);
// Whether writing `output` replaces `input`, even if that is a file read as standard input.
bool path_replaces(const char *output, const char *input);

// What follows the last slash.
const char *path_name(const char *path);
char *path_folder(const char *path) NEVER_NULL;
char *path_join(const char *folder, const char *name) NEVER_NULL;
// `path` as seen from the folder that holds `file`.
char *path_beside(const char *file, const char *path) NEVER_NULL;
// Ignores letter case.
bool path_ends_with(const char *path, const char *suffix);

#define GENERATION_MARK "{gen}"
#define FRAME_MARK "{frame}"

// Replaces each `mark` with the number, in 8 digits or more.
char *path_number(const char *pattern, const char *mark, uint64_t number) NEVER_NULL;
// STEM.EXTENSION, or the first of STEM-2.EXTENSION, STEM-3.EXTENSION... that does not exist.
char *path_unused(const char *stem, const char *extension) NEVER_NULL;
// Fails if `output` is a PNG in the folder `input`, where each one is read as a layer.
bool path_protect_slices(const char *input, const char *output, Error *error);
// Fails then too, or if writing `output` would replace `input`.
bool path_protect(const char *input, const char *output, Error *error);

bool folder_create(const char *path, Error *error);
// Makes the folder that holds `path`, if it is one of a sequence: if numbering changed `pattern`.
bool folder_create_for(const char *pattern, const char *path, Error *error);
// Appends the paths of the entries that are not hidden, sorted by name.
bool folder_list(const char *path, Strings *entries, Error *error);
