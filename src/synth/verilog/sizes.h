// Refuses what is too large to build, before synthesis spends minutes on it.
#pragma once

#include "synth/verilog/blocking.h"
#include "synth/verilog/flat.h"

// Of memories, products and quotients.
bool sizes_check(const FlatModule *flat, Error *error);
// Warns of an array that its obstacle will turn into registers, or refuses it. In `flat` it is
// still a memory.
bool sizes_check_obstacle(const FlatModule *flat, const BlockingArray *array, Strings *warnings,
                          Error *error);
