// Makes synchronous logic, of which a step is one clock cycle, from flip-flops and latches with any
// clocks.
//
// It runs one cycle as an event-driven simulator would, but on formulas in the place of values. The
// inputs change, the outputs are read, the clock rises, and the clock falls. After each change the
// design settles in delta cycles: the gates are evaluated, then all the storage that has seen an
// edge or is open takes its new value at once, and so on until nothing changes. A divided clock
// thus costs one more delta cycle, and a design with one edge comes out just as it went in.
//
// A memory stays one. Its writes are listed in the order in which they happen, and a read that
// comes later in the cycle looks through those before it looks in the memory.
#pragma once

#include "synth/verilog/import.h"

// Replaces the design's logic. It keeps its inputs, but no longer reads `clock`, which may be
// false. It has many nodes that nothing needs. A loop that need not settle is refused.
bool settle_design(Imported *design, Literal clock, Error *error);
