// The options of the `run` command.
#pragma once

#include "cli/options/stepping.h"

typedef struct {
    Strings states; // -o
    Strings dumps;  // NAME=FILE
    char *format, *slices, *sheet, *vcd;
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

extern const OptionGroup run_groups[];
