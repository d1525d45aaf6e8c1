// From Verilog, or a netlist, to a circuit.
#pragma once

#include "synth/product.h"
#include "synth/verilog/sources.h"
#include "synth/verilog/top.h"

// Only as far as logic. The product gets no circuit. Free both whatever the result.
bool verilog_read(const VerilogSources *sources, TopModule *top, Product *product, Error *error);
// Adds the files that Verilog sources read in turn, as far as they can be made out.
void verilog_list_files(const VerilogSources *sources, Strings *files);
// Free `product` whatever the result.
bool verilog_build(const VerilogSources *sources, Product *product, Error *error);
