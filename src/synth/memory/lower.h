// Restates memories as banks, with the gates that pack, slice and copy their words.
#pragma once

#include "synth/memory/plan.h"

// What a banked memory has become.
typedef struct {
    Indices banks; // their numbers among the macros, copy by copy
    // The registers that hold its write for a cycle, if any: the entry, the data, and an enable for
    // each bit of the data, each from its lowest bit. Some may be constants, or the same register.
    Literals held;
} Lowered;

// Each memory that is to be banked becomes macros: 32 bits wide, with one read and at most one
// write, neither of which depends on the macro's own read. Both lists are by the old memories.
void memories_lower(Logic *logic, const MemoryPlan *plans, Lowered *results);
