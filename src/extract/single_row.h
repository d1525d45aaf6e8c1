// The logic of one row that enters a circuit alone. It has no registers, and needs no induction.
#pragma once

#include "circuit/edit.h"
#include "extract/extract.h"

// `cells` are those of the protocol's ports. `logic` has the inputs, and `outputs` gets a literal
// for each output, and then the one for OUTPUT_MISBEHAVES.
bool single_row_extract(const Circuit *circuit, const Protocol *protocol, const Cells *cells,
                        double deadline, Logic *logic, Literal *outputs, Error *error);
