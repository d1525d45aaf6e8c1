// From Verilog, or a netlist in Yosys's JSON, to a circuit.
#pragma once

#include "synth/product.h"
#include "synth/verilog/sources.h"

// Free `product` whatever the result.
bool verilog_build(const VerilogSources *sources, Product *product, Error *error);
