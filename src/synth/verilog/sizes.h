// Refuses what is too large to build, before synthesis spends minutes on it.
#pragma once

#include "synth/verilog/blocking.h"
#include "synth/verilog/flat.h"

// Of memories, products and quotients.
bool sizes_check(const FlatModule *flat, Error *error);
// The array is to become registers, though in `flat` it is still a memory. Unless it is tiny, that
// is worth a warning.
bool sizes_check_obstacle(const FlatModule *flat, const BlockingArray *array, Strings *warnings,
                          Error *error);
