// Edits preprocessed Verilog so that Yosys takes it as a simulator does. No line moves.
#pragma once

#include "synth/verilog/memory_file.h"

typedef struct {
    bool is_system_verilog;
    MemoryFiles *memory_files; // NULL if the design reads none
} RewriteOptions;

bool rewrite_verilog(Span text, RewriteOptions options, FILE *output, Error *error);
