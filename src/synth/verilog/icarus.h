// A second opinion: compares a netlist with Icarus Verilog's run of the source that it came from.
#pragma once

#include "synth/product.h"
#include "synth/verilog/test_bench.h"

// Fails if they differ. Where Icarus is missing or cannot run the source, the product says why.
bool icarus_compare(const TestBench *bench, Product *product, Error *error);
