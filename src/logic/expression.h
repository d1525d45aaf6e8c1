// Logic as the formulas of a .wwtest file, where those are short enough to read.
#pragma once

#include "logic/logic.h"

// NULL if it would take over `longest` bytes. The registers are called r0, r1, ...
// The logic must have no memories.
char *logic_expression(const Logic *logic, Literal literal, size_t longest);
