// Runs Yosys. Its scripts are fixed: file names reach it as arguments, folders as inherited
// descriptors, and macros, parameters and the top's name inside Verilog that is written for them.
#pragma once

#include "base/text.h"

#include <jansson.h>

typedef struct {
    const Strings *files; // Verilog, or one JSON netlist
    bool is_json;
    char *top; // or NULL
    Strings parameters, defines, include_folders;
} VerilogSources;

// The modules as they were read, for finding the top; or NULL.
json_t *yosys_read(const VerilogSources *sources, Error *error);
// A design with one module, of gates with two inputs and plain flip-flops; or NULL.
json_t *yosys_synthesize(const VerilogSources *sources, const char *top, Strings *warnings,
                         Error *error);
