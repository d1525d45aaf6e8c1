// Asks ABC, Berkeley's solver: with SAT sweeping if there are no registers, and otherwise with
// induction and then property directed reachability.
#pragma once

#include "synth/solve/solution.h"

Solution abc_solve(const Logic *logic, double seconds);
