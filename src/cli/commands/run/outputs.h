// The files that `run` writes: all are checked before the first step, then written as they fall
// due.
#pragma once

#include "cli/commands/run/run.h"
#include "formats/png/export.h"
#include "formats/save.h"
#include "os/output.h"
#include "sim/vcd.h"

extern const Option output_options[];

typedef struct {
    const RunArguments *arguments;
    const char *input;
    const Loaded *loaded;

    SaveOptions *states; // one for each -o
    bool uses_stdout;
    SliceExport slices;
    Output vcd_file;
    Vcd vcd;
    Strings warned; // each warning is given once
} RunOutputs;

// Checks the options alone, before the circuit is loaded.
bool outputs_plan(RunOutputs *outputs, const RunArguments *arguments, const char *input,
                  Error *error);
// Checks them against the circuit and the disk.
bool outputs_prepare(RunOutputs *outputs, const Loaded *loaded, const Sim *sim, uint64_t last,
                     Error *error);
bool outputs_any_state(const RunOutputs *outputs);

typedef enum {
    DUE_AT_START,
    DUE_LATER,
} Due;

bool outputs_write(RunOutputs *outputs, const Circuit *circuit, Due due, Error *error);
// Moves the trace's firings into the waveform.
bool outputs_drain(RunOutputs *outputs, Trace *trace, Error *error);
bool outputs_finish(RunOutputs *outputs, uint64_t generation, Error *error);
void outputs_free(RunOutputs *outputs);
