// What a circuit that was built from logic remembers of its source: its signals, and the label
// that each cell serves.
#pragma once

#include "circuit/debug_info.h"
#include "synth/cells/netlist.h"

// Where and when a gate of the netlist shows its value.
typedef Tap GateLocator(const void *context, uint32_t gate);

bool origins_record_signals(DebugInfo *debug, const Logic *logic, const Netlist *netlist,
                            GateLocator *locate, const void *context, Error *error);
// The marks have labels in the place of regions so far. Each of those labels becomes a region, and
// label 0 is the top module's.
bool origins_record_regions(DebugInfo *debug, const Logic *logic, Error *error);
