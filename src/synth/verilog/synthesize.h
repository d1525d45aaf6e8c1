// From an elaborated design to gates with two inputs, and plain flip-flops.
#pragma once

#include "synth/verilog/elaborate.h"
#include "synth/verilog/import.h"

// Free `top` whatever the result.
bool synthesize(const Elaborated *elaborated, TopModule *top, Error *error);
