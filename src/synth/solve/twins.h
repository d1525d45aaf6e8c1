// Guesses which memories always hold the same, in logic that is two sides of a comparison, one
// after the other.
#pragma once

#include "logic/logic.h"

// By memory: its twin, or itself if it has none. Twins surely have the same shape and first
// contents, and as many writes. To be freed.
uint32_t *twins_find(const Logic *logic) NEVER_NULL;
