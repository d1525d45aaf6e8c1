// Writing a file so that it appears whole or not at all: under a temporary name, checked, then
// renamed. A symbolic link is followed, and a pipe, a device or "-" is written in place.
#pragma once

#include "base/text.h"

typedef struct {
    FILE *stream;
    bool hasty; // replace the old file without waiting for the disk

    char *name;      // for messages
    char *target;    // NULL when writing in place
    char *temporary; // likewise
    int descriptor;
    int first_errno; // stdio remembers that a write failed, but not why
} Output;

// `output` must stay where it is until it is finished or discarded.
bool output_open(Output *output, const char *path, Error *error);
// Fails if a write has failed so far.
bool output_check(const Output *output, Error *error);
// Both close the output, and accept one that is zeroed or already closed.
bool output_finish(Output *output, Error *error);
void output_discard(Output *output);

bool output_write_file(const char *path, Span content, Error *error);

// Finds out, before any work is done, whether `path` can be written. Changes nothing.
bool output_probe(const char *path, Error *error);
// Whether writing `path` writes standard output.
bool output_is_stdout(const char *path);

// For a process about to die. Safe in a signal handler.
void output_remove_temporaries(void);
