// The command line of `wwsim build`.
#pragma once

#include "synth/verilog/sources.h"

typedef struct {
    Strings outputs;
    char *format, *test;
    bool json, quiet;
    char *inside;
    Strings places;
    bool survives;
    VerilogSources verilog; // but for the files
} BuildArguments;
