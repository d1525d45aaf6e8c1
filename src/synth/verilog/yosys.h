// Runs Yosys. Its scripts are fixed: file names reach it as arguments, folders as inherited
// descriptors, and macros, parameters and the top's name inside Verilog that is written for them.
#pragma once

#include "os/process.h"
#include "synth/verilog/sources.h"

#include <jansson.h>

typedef struct {
    const char *reader; // the front end that reads `files`, with its options
    const Strings *files;
    const char *script;
    ProcessLimits limits;
    // Each of these receives something, unless it is NULL. The log does so after a failure too.
    Bytes *log;
    Strings *files_read, *warnings;
    json_t **design;
} YosysRun;

bool yosys_run(const YosysRun *run, Error *error);
// The same, where the one file to be read is in memory.
bool yosys_run_on_text(YosysRun run, Span text, Error *error);
// For reading and elaborating the sources, which a loop with no end makes Yosys do for ever.
ProcessLimits yosys_limits(const VerilogSources *sources);
