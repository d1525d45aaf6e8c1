// From an elaborated design to gates with two inputs, and plain flip-flops.
#pragma once

#include "build/netlist/netlist.h"
#include "build/verilog/elaborate.h"

// Free `netlist` whatever the result.
bool synthesize(const Elaborated *elaborated, Netlist *netlist, Error *error);
