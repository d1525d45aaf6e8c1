// What a user asks to have built.
#pragma once

#include "base/option.h"

typedef struct {
    const Strings *files; // Verilog, or one netlist
    char *top;            // or NULL
    Strings parameters, defines, include_folders;
    Strings signals; // patterns of the wires that the circuit is to keep
    int32_t seconds; // for elaboration; 0 chooses by the size of the text
    bool no_icarus;
} VerilogSources;

// Those that say what the files mean. They fill a VerilogSources.
extern const Option source_options[];

typedef enum {
    SOURCE_DESIGN, // or any other circuit
    SOURCE_VERILOG,
    SOURCE_NETLIST,
} SourceKind;

SourceKind source_kind(const char *path);
// Fails unless the files and options suit each other. `command` is what takes them.
bool verilog_check_sources(const VerilogSources *sources, const Strings *files, const char *command,
                           Error *error);
