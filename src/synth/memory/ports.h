// Yosys makes a write port of each assignment to a memory, and a bank has only one.
#pragma once

#include "logic/logic.h"

// Puts one port in the place of all the memory's, and returns true, if it can be shown that they
// never write at two addresses in one cycle.
bool ports_merge_writes(Logic *logic, uint32_t memory);
