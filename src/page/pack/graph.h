// A logic graph in few bytes: its inputs, registers, gates, and the reads and writes of its
// memories. The memories themselves and the registers' next values are the caller's.
#pragma once

#include "logic/logic.h"
#include "page/pack/stream.h"

// It leaves out the gates that neither a root nor a write needs.
void pack_graph(Packer *packer, const Logic *logic, const Literals *roots);
// The logic has only its memories so far. Returns the roots.
Literals unpack_graph(Unpacker *unpacker, Logic *logic);
