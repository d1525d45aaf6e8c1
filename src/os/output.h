// Writing a file so that it appears whole or not at all: under a temporary name, checked, then
// renamed. A symbolic link is followed. A pipe, a device, "-" and a name for an open descriptor,
// such as /dev/fd/3, are written in place.
#pragma once

#include "os/sink.h"

typedef struct {
    FILE *stream;
    bool skip_fsync; // replace the old file without waiting for the disk

    char *name;      // for messages
    char *target;    // NULL when writing in place
    char *temporary; // likewise, and after a commit
    Sink sink;
    bool committed;
    int committed_descriptor; // `sink` is then a file with no name, which holds what has come since
} Output;

// `output` must stay where it is until it is finished or discarded.
bool output_open(Output *output, const char *path, Error *error);
// Fails if a write has failed so far.
bool output_check(const Output *output, Error *error);
// Makes what has been written so far the file's content, on disk. What is written next joins it at
// the next commit or at the finish, and not before.
bool output_commit(Output *output, Error *error);
// Both close the output, and accept one that is zeroed or already closed.
bool output_finish(Output *output, Error *error);
void output_discard(Output *output);

typedef bool OutputWriter(Output *output, const void *context, Error *error);
// Opens an output, has it written, and finishes or discards it.
bool output_write(const char *path, OutputWriter *write, const void *context, Error *error);
bool output_write_file(const char *path, Span content, Error *error);

// Finds out, before any work is done, whether `path` can be written. Changes nothing.
bool output_probe(const char *path, Error *error);
// Whether writing `path` would replace nothing, or only a text that starts with `mark`.
bool output_is_free_or_marked(const char *path, const char *mark);
// The open descriptor that writing `path` writes, or -1.
int output_descriptor(const char *path);
bool output_is_stdout(const char *path);
// Whether `path` is written in place.
bool output_is_in_place(const char *path);

// For a process about to die. Safe in a signal handler.
void output_remove_temporaries(void);
