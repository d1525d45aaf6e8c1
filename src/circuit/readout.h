// What is to be read from a circuit in each clock cycle. A readout lists its columns as signals,
// each with the taps of its bits. A port is a column too: an input is read as its cycle starts, and
// an output after the latency.
#pragma once

#include "circuit/circuit.h"

// Only its signals and taps are used. Free it with debug_free.
typedef DebugInfo Readout;

// A signal of the circuit, or some of its bits, as in pc[3] or pc[7:4]. The result points to
// `name`.
bool readout_find_signal(const Circuit *circuit, const char *name, InnerSignal *signal);
// Whether the name is that of a port or a bus, which comes before a signal's. The port of a
// design's part has no time at which to be read, and so comes after.
bool readout_is_port(const Circuit *circuit, const char *name);

// Adds a port, a bus or a signal, unless it is there already, and gives its column.
bool readout_add(Readout *readout, const Circuit *circuit, const char *name, size_t *column,
                 Error *error);
// As readout_add, but '*' stands for any text in a signal's name, and a memory for its words.
bool readout_add_matching(Readout *readout, const Circuit *circuit, const char *pattern,
                          Error *error);
// The inputs and then the outputs, as buses where they form them.
bool readout_add_ports(Readout *readout, const Circuit *circuit, Error *error);
