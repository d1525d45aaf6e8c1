// What a user asks to have built.
#pragma once

#include "base/text.h"

typedef struct {
    const Strings *files; // Verilog, or one JSON netlist
    bool is_json;
    char *top; // or NULL
    Strings parameters, defines, include_folders;
    int32_t seconds; // for elaboration; 0 chooses by the size of the text
    bool no_icarus;
} VerilogSources;
