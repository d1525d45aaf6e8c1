// Makes one text of a design's Verilog files, which Yosys and Icarus Verilog will both read.
#pragma once

#include "synth/verilog/memory_file.h"
#include "synth/verilog/sources.h"

typedef struct {
    char *text; // with no macro or `include left
    bool is_system_verilog;
    Strings parameters; // as the user gave them, but naming the copies of memory files
    MemoryFiles memory_files;
} Preprocessed;

// Appends every file that was read to `files_read`. Free `result` whatever the result.
bool preprocess(const VerilogSources *sources, bool is_system_verilog, Preprocessed *result,
                Strings *files_read, Error *error);
void preprocessed_free(Preprocessed *preprocessed);
// The front end with which Yosys reads the text.
const char *preprocessed_reader(const Preprocessed *preprocessed);
