// Restates memories as registers and gates.
#pragma once

#include "logic/logic.h"

// Expands all but the macros. Each word that is written becomes registers, and a net if its memory
// has a name. Each read becomes a tree of multiplexers. All that no output, net or macro depends on
// is left out.
void memories_expand(Logic *logic);
