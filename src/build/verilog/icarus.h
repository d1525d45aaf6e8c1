// A second opinion: compares a netlist with Icarus Verilog's run of the source that it came from.
#pragma once

#include "build/product.h"
#include "build/verilog/bench.h"

// Fails if they differ. Where Icarus is missing or cannot run the source, the product says why.
bool icarus_compare(const Bench *bench, Product *product, Error *error);
