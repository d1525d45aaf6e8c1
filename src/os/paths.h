// Names of files. "-" is standard input or output.
#pragma once

#include "base/strings.h"
#include "base/text.h"

bool path_is_stream(const char *path);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
// A pipe, terminal or device.
bool path_is_special(const char *path);

// What follows the last slash.
const char *path_name(const char *path);
char *path_folder(const char *path) NEVER_NULL;
char *path_join(const char *folder, const char *name) NEVER_NULL;
// `path` as seen from the folder that holds `file`.
char *path_beside(const char *file, const char *path) NEVER_NULL;
// Replaces each of the paths by that.
void paths_put_beside(const char *file, const Strings *paths);
// Ignores letter case.
bool path_ends_with(const char *path, const char *suffix);
// STEM.EXTENSION, or the first of STEM-2.EXTENSION, STEM-3.EXTENSION... that does not exist.
char *path_unused(const char *stem, const char *extension) NEVER_NULL;

enum {
    PATH_MOST_LINKS = 40 // in a row; more is a circle
};

// Where a symbolic link points, or NULL if `path` is none.
char *path_follow_link(const char *path);
// The absolute path with no link, "." or "..". Unlike realpath, it need not exist yet.
char *path_resolve(const char *path) NEVER_NULL;
// `path` as `file` should write it: from the folder that holds `file`.
char *path_relative(const char *file, const char *path) NEVER_NULL;
// Whether both name one file, through whatever links, or would once it is made.
bool path_same_file(const char *a, const char *b);
// TMPDIR, or else /tmp.
const char *path_temporary_folder(void);
