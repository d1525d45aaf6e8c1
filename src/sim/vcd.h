// Waveforms for GTKWave and its like: a port is 1 while it is a head, one time unit a generation.
#pragma once

#include "circuit/circuit.h"
#include "sim/trace.h"

typedef struct {
    FILE *stream;
    size_t ports;
    uint64_t time;      // of the last change written
    ARRAY(size_t) high; // the ports that are 1 at `time`
} Vcd;

// Probe i of the trace is port i. Takes the values at `start` from the trace, and writes the rest.
void vcd_begin(Vcd *vcd, FILE *stream, const Ports *ports, uint64_t start, const Trace *trace);
// Writes the trace's firings after those written so far. Of very many skipped cycles it writes the
// last, and marks the ports as unknown during the others.
void vcd_continue(Vcd *vcd, const Trace *trace);
// Also frees `vcd`.
void vcd_end(Vcd *vcd, uint64_t last);
