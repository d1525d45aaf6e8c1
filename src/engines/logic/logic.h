// The engine that runs a circuit as the logic that it has read from the cells.
//
// The logic holds only for inputs at the start of a frame, and while its guards do. For any other
// pulse or state the graph engine takes over, within this one. At the start of a later frame, less
// and less often, the cells are offered to the logic again. If they still do not fit once the graph
// engine has cost more than an extraction would, the logic is extracted anew.
#pragma once

#include "engines/engine.h"

// Whether the logic has the state now.
bool logic_engine_is_evaluating(const Engine *engine);
