// Checks the new wire without trusting the router: it must touch the parts only at the ports that
// it joins, no two nets may touch, and when it is run alone each link must take exactly its delay.
#pragma once

#include "synth/design/route.h"

// `components` is the circuit without the new wire.
bool audit_wires(const Schematic *schematic, const Wires *wires, const Circuit *components,
                 Error *error);
