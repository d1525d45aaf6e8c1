// The .wwtest that `build --test` writes. People add their own tests to it, and those must outlive
// the next build. So the first line has a checksum of what the build wrote, which may be replaced;
// what follows that is kept.
#pragma once

#include "base/text.h"

// What was added to the file, to be freed: empty if nothing was, or there is no file. It is NULL
// if replacing the rest would lose someone's work.
char *test_file_read_additions(const char *path, Error *error);
// `tests` lacks its `circuit` line.
bool test_file_write(const char *path, const char *circuit, Span tests, Error *error);
