// Decides whether the only output of some logic can ever be 1, by whichever means is quickest:
// structure alone, random simulation, trying every input, or ABC. A large memory is never expanded;
// see abstraction.h.
#pragma once

#include "synth/solve/solution.h"

// It restates the logic, which must have no macros, and may add an input. Free the solution's
// witness.
Solution solve(Logic *logic, double deadline);
// The same question about one literal, for any values of the inputs and of the registers. The
// solution has no witness.
Solution solve_literal(const Logic *logic, Literal literal, double deadline);
