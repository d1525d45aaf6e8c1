// A circuit's cells in few bytes.
//
// The wire is a chain code: a pen is put down on a cell, and draws straight runs until no wire is
// left beside it. A long wire thus costs its corners and not its cells.
#pragma once

#include "circuit/circuit.h"
#include "page/pack/stream.h"

bool pack_cells(Packer *packer, const Circuit *circuit, Error *error);
// The circuit is empty, and has the size and the colours of the one that was packed.
void unpack_cells(Unpacker *unpacker, Circuit *circuit);
