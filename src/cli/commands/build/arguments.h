// The command line of `wwsim build`.
#pragma once

#include "build/netlist/yosys.h"

typedef struct {
    Strings outputs;
    char *format, *test;
    bool json, quiet;
    VerilogSources verilog; // but for the files
} BuildArguments;
