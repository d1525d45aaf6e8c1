// Keeps a circuit's signals true to its wire, which may have been edited since they were recorded.
#pragma once

#include "circuit/circuit.h"

// Fails if a bit of the signal, which is one of `owner`'s, is read from a cell that is not wire.
bool taps_check_wire(const Circuit *circuit, const DebugInfo *owner, const InnerSignal *signal,
                     Error *error);
// Forgets such signals, and the marks that are off the wire, and warns of what is lost.
bool taps_drop_loose(Circuit *circuit, Strings *warnings, Error *error);
