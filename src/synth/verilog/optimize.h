// Restates logic with fewer gates, by ABC.
#pragma once

#include "logic/logic.h"

// Its inputs, registers, memories, outputs and nets stay as they are, and its labels as nearly as
// they can.
// The gates that are kept stay as they are; `is_kept` is by node, or NULL, and holds all that such
// a gate depends on.
bool optimize_logic(Logic *logic, const bool *is_kept, Error *error);
