// Technology mapping: logic as a netlist of the gates that WireWorld has.
//
// No gate inverts. So each signal is carried in whichever polarity makes it 0 while all the inputs
// and registers are, and a source of ones is needed only where an output or a register wants the
// other polarity.
#pragma once

#include "synth/cells/netlist.h"

Netlist netlist_map(const Logic *logic);
