// Waveforms for GTKWave and its like: a port is 1 while it is a head, one time unit a generation.
#pragma once

#include "sim/sim.h"
#include "sim/vcd_variables.h"

typedef struct {
    uint64_t generation;
    uint32_t port;
    char value; // '1' or 'x'
} VcdChange;

typedef ARRAY(VcdChange) VcdChanges;

typedef struct {
    FILE *stream;
    VcdVariables variables;
    uint64_t offset;      // added to generations, to put several runs in one file
    uint64_t time;        // of the last change written
    Indices high;         // the ports that are 1 at `time`
    char *values;         // by port: '0', '1' or 'x'
    Indices changed;      // the vectors that have yet to be written for `time`
    VcdCycles *cycles;    // or NULL
    VcdChanges held_back; // until the cycles have caught up with them
} Vcd;

// Writes the header. `cycles` may be NULL. Free `vcd` whatever the result; the stream's owner
// checks it for errors.
bool vcd_declare(Vcd *vcd, FILE *stream, const Circuit *circuit, VcdCycles *cycles, Error *error);
// For a run that resumes at `start`. If `path` is a waveform from wwsim that begins earlier, this
// copies that part of it. It fails if the run cannot continue that waveform.
bool vcd_keep_earlier(Vcd *vcd, const char *path, uint64_t start, Error *error);
// Writes the values at `start`. Every port must be watched, and so must the taps of the cycles.
void vcd_begin(Vcd *vcd, const Sim *sim, uint64_t start);
// Writes the firings after those written so far. Of very many skipped cycles it writes the last,
// and marks the port as unknown during the others.
bool vcd_continue(Vcd *vcd, const Sim *sim, Error *error);
// Writes the changes that are left up to a generation, and its time.
void vcd_reach(Vcd *vcd, uint64_t generation);
// The same for a run that goes on, and so only as far as the cycles are known.
void vcd_pause(Vcd *vcd, uint64_t generation);
void vcd_free(Vcd *vcd);
