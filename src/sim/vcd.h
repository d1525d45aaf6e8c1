// Waveforms for GTKWave and its like: a port is 1 while it is a head, one time unit a generation.
#pragma once

#include "sim/sim.h"

typedef struct {
    FILE *stream;
    uint64_t offset;    // added to generations, to put several runs in one file
    uint64_t time;      // of the last change written
    ARRAY(size_t) high; // the ports that are 1 at `time`
} Vcd;

// Writes the header, and the values at `start`. Every port must be watched. Free `vcd` whatever the
// result; the stream's owner checks it for errors.
bool vcd_begin(Vcd *vcd, FILE *stream, const Sim *sim, uint64_t start, Error *error);
// Writes the firings after those written so far. Of very many skipped cycles it writes the last,
// and marks the port as unknown during the others.
bool vcd_continue(Vcd *vcd, const Sim *sim, Error *error);
// Writes the changes that are left up to a generation, and its time.
void vcd_reach(Vcd *vcd, uint64_t generation);
void vcd_free(Vcd *vcd);
