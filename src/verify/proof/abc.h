// Asks ABC, Berkeley's solver: with SAT sweeping if there are no registers, and otherwise with
// induction and then property directed reachability.
#pragma once

#include "verify/proof/solution.h"

Solution abc_solve(const Logic *logic, double seconds);
