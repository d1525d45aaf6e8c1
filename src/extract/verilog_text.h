// Extracted logic as one Verilog module, `circuit`. It has the circuit's ports, with buses as
// vectors, and an input `clk` if anything is stored.
#pragma once

#include "circuit/circuit.h"
#include "logic/logic.h"

#define VERILOG_TEXT_MARK "// Extracted by wwsim, which replaces this file while this line is here."

// The logic's inputs and outputs are named after ports of the circuit. Its memories are those of
// banks.
bool verilog_text_write(const Logic *logic, const Circuit *circuit, FILE *stream, Error *error);
