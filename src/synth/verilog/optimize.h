// Restates logic with fewer gates, by ABC.
#pragma once

#include "logic/logic.h"

// Its inputs, registers, memories, outputs and nets stay as they are, and its labels as nearly as
// they can.
bool optimize_logic(Logic *logic, Error *error);
