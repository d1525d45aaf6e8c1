// From Verilog, or a netlist, to a circuit.
#pragma once

#include "synth/design/fitting.h"
#include "synth/product.h"
#include "synth/verilog/sources.h"
#include "synth/verilog/top.h"

// Only as far as logic. The product gets no circuit. Free both whatever the result.
bool verilog_read(const VerilogSources *sources, TopModule *top, Product *product, Error *error);
// Adds the files that Verilog sources read in turn, as far as they can be made out.
void verilog_list_files(const VerilogSources *sources, Strings *files);
// With a `fitting` it is laid out gate by gate, and otherwise as a wavefront. So is a part of a
// design that does not suit its fitting. Free `product` whatever the result.
bool verilog_build(const VerilogSources *sources, const Fitting *fitting, Product *product,
                   Error *error);
