// Folds a layout's stack of planes into legs that lie side by side along x, in turn forwards and
// back.
//
// Between two legs all tracks take the same way, so none gains on another. They slant outwards to
// an apex, step two cells aside there, and slant back through the gaps between those still going
// out.
//
// A circuit with registers has two legs and a second turn, which closes each register's track into
// a ring one cycle long. Its inputs and outputs leave that turn at the apex.
#pragma once

#include "synth/place/layout.h"

// Sets the ports, the timing and the names too. NULL if it cannot be stored.
Circuit *fold_layout(const Layout *layout, const Netlist *netlist, const Logic *logic,
                     Error *error);
