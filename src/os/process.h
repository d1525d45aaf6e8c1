// Running another program. No shell is involved, so its arguments stay text.
#pragma once

#include "os/files.h"

#define INHERITED_FOLDER "/dev/fd/"

// A file or folder that the program inherits, and finds under a name that needs no quoting.
typedef struct {
    int descriptor;
    char path[32]; // empty until it is open
} Inherited;

// A file in memory.
bool inherited_create(Inherited *file, Span content, Error *error);
bool inherited_open_folder(Inherited *folder, const char *path, Error *error);
// Accepts one that is zeroed.
void inherited_close(Inherited *file);

// 0 stands for no limit.
typedef struct {
    uint64_t seconds; // of the processor's time, which a busy machine does not use up
    uint64_t bytes;
} ProcessLimits;

typedef struct {
    bool missing;   // there is no such program
    bool succeeded; // it exited with 0
    bool timed_out;
    int signal;    // that killed it, or 0
    Bytes printed; // on standard output and error
} ProcessResult;

// Waits for the program. NULL ends the arguments. Free `result->printed` whatever the result.
bool process_run(const char *const *arguments, ProcessLimits limits, ProcessResult *result,
                 Error *error);
