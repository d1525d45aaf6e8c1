// What the parts of the `run` command share.
#pragma once

#include "cli/options/stepping.h"

typedef struct {
    Strings states; // -o
    char *format, *slices, *vcd;
    OptionalCount axis;
    OptionalRange layers;
    int32_t scale;
    bool json, quiet;
} OutputArguments;

typedef struct {
    LoadOptions loading;
    SpanArguments span;
    EngineArguments engine;
    OutputArguments output;
} RunArguments;

// Saves an interrupted run beside its output, and prints the command that resumes it.
bool run_save_partial(const RunArguments *arguments, const char *input, const Circuit *circuit,
                      uint64_t last, Error *error);
