// Runs Yosys on a text. Its scripts are fixed: folders reach it as inherited descriptors, and file
// names, macros, parameters and the top's name inside Verilog that is written for them.
#pragma once

#include "os/process.h"
#include "synth/verilog/sources.h"

#include <jansson.h>

typedef struct {
    const char *reader; // the front end that reads the text, with its options
    const char *script;
    ProcessLimits limits;
    // Each of these receives something, unless it is NULL. The log does so after a failure too.
    Bytes *log;
    Strings *files_read, *warnings;
    json_t **design;
} YosysRun;

bool yosys_run(YosysRun run, Span text, Error *error);
// For reading and elaborating the sources, which a loop with no end makes Yosys do for ever.
ProcessLimits yosys_limits(const VerilogSources *sources);
