// Blocks that wait for several edges. Yosys knows only a clock with a reset, and where there are
// more edges it acts on their levels, as a simulator does not. So any other list of edges is put to
// it as one made-up edge, which synthesis cannot see into:
//
//     @(posedge clk or negedge set or negedge clear)   @(posedge &{clk, !set, !clear})
//
// The AND is then cut out. Its result becomes an input of the design, and its operands an output
// with the same name and MODULE_EDGES_ENDING, from which the importer takes the edges again.
#pragma once

#include "synth/verilog/module.h"

// The text for Yosys. No line moves. Blocks that look like a clock with a reset are left as they
// are, unless `trusts_none`.
char *edges_rewrite(Span text, bool trusts_none) NEVER_NULL;
void edges_cut_out(json_t *module);
