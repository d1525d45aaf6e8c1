// Carries the source's names through synthesis.
//
// Before it, the wires that the circuit is to keep are marked, and made outputs. Yosys may then
// invert, merge or remove what drives such a wire, but the wire keeps its values. The
// other names that survive are good enough to say which part of the source a gate came from.
#pragma once

#include "base/names.h"
#include "synth/verilog/flat.h"
#include "synth/verilog/import.h"

// Marks each register, and each wire that one of the `patterns` matches. `scheduled` has the names
// that a nonblocking assignment sets anywhere in the source, or is NULL for a netlist.
void signals_mark(const FlatModule *flat, const Strings *patterns, const Names *scheduled);
// Gives the design's logic its nets and labels. Where wwsim has marked nothing, as in a netlist of
// gates, the registers are the wires all of whose bits are stored.
void signals_import(Imported *design, bool is_marked, const Strings *patterns);
// Fails unless each pattern matches a net.
bool signals_check(const Logic *logic, const json_t *module, const Strings *patterns, Error *error);
