// Leaves out what makes no difference: logic that no output depends on, registers that never
// change, and registers that always agree with another.
#pragma once

#include "logic/logic.h"

// The inputs, outputs, nets and macros stay as they are.
void logic_sweep(Logic *logic);
