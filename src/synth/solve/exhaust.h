// Tries every input of logic that has no registers. SAT cannot match two multipliers that are built
// differently, but 2^32 inputs take only seconds when a vector holds thousands of them.
#pragma once

#include "synth/solve/solution.h"

// Roughly, on this machine; infinity if it is out of the question.
double exhaust_seconds(const Logic *logic);
// The output must not be a constant.
Solution exhaust_solve(const Logic *logic, double deadline);
