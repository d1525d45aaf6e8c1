// Restating logic with its names: its outputs, nets and labels pass from one graph to the next.
#pragma once

#include "logic/logic.h"

// Puts `restated`, which has no outputs yet, in the place of `logic`. `images` has a literal of the
// first for each node of the second that an output or a net names, and false for any that has none.
void logic_replace(Logic *logic, Logic restated, const Literal *images);
// The literals of the outputs, then of the nets, and then one of each read of a macro.
Literals logic_roots(const Logic *logic);
// Leaves out all that no output, net or macro depends on, and keeps the rest in order. The inputs
// that are `dropped`, which may be NULL, become 0.
void logic_prune(Logic *logic, const bool *dropped);
