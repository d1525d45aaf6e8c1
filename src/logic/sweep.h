// Leaves out what makes no difference: logic that no output depends on, registers that never
// change, and registers that always agree with another.
#pragma once

#include "logic/logic.h"

// The inputs and outputs stay as they are. The nets are dropped.
void logic_sweep(Logic *logic);
