// Logic in the binary AIGER format, which ABC and most model checkers read.
#pragma once

#include "logic/logic.h"

#include <stdio.h>

// A register that starts at 1 is written inverted, since the first version of the format starts all
// at 0. It has no memories, so those are expanded. The stream's owner checks it for errors.
void aiger_write(const Logic *logic, FILE *stream);
