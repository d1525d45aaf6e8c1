// The files that `run` writes: all are checked before the first step, then written as they fall
// due.
#pragma once

#include "cli/commands/run/arguments.h"
#include "formats/file_plan.h"
#include "formats/png/export.h"
#include "formats/save.h"
#include "os/output.h"
#include "sim/vcd.h"

typedef struct {
    const RunArguments *arguments;
    const Loaded *loaded;
    uint64_t last;

    FilePlan plan;       // the states come first
    SaveOptions *states; // one for each -o
    SliceExport slices;
    char *slice_names;
    Output vcd_file;
    Vcd vcd;
    VcdCycles vcd_cycles;
    Names warned; // each warning is given once
} RunOutputs;

// Checks the options alone, before the circuit is loaded.
bool outputs_choose(RunOutputs *outputs, const RunArguments *arguments, Error *error);
// Finds the signals that the Sim must be able to watch, or NULL.
bool outputs_choose_taps(RunOutputs *outputs, const Circuit *circuit, const Readout **tapped,
                         Error *error);
// Checks them against the circuit, each other and the disk, and begins the waveform.
bool outputs_prepare(RunOutputs *outputs, const char *input, const Loaded *loaded, Sim *sim,
                     Pool *pool, const RunSpan *span, Error *error);

typedef enum {
    DUE_AT_START,
    DUE_LATER,
} Due;

// At the last generation, an output that fails does not keep the others from being written.
bool outputs_write(RunOutputs *outputs, const Circuit *circuit, Due due, Error *error);
// Moves the traces into the waveform.
bool outputs_drain(RunOutputs *outputs, Sim *sim, Error *error);
bool outputs_finish(RunOutputs *outputs, uint64_t generation, Error *error);
void outputs_free(RunOutputs *outputs);
