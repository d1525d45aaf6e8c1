// Gives the tristate wires inside a design plain values. A z becomes 0, and a bus, all of whose
// several drivers can be z, becomes the OR of them. So a bus that nothing drives is 0.
//
// The z of the one assignment that drives an output of the top module is left for hazards.h.
#pragma once

#include "synth/verilog/flat.h"

// The marks that let tristate_join_inouts tell an inout port's connection from an assignment.
#define TRISTATE_INOUT_MARK "wwsim_inout"
#define TRISTATE_ASSIGNMENT_MARK "wwsim_assignment"

// Makes each inner inout port one wire with what it is connected to. One at the top is refused.
bool tristate_join_inouts(json_t *module, Error *error);
void tristate_resolve(FlatModule *flat);
