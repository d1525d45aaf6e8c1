// One picture of the layers that hold wire, side by side, in which a wire can be followed from one
// to the next. Each shows its two neighbours as ghosts, and marks the cells that touch them.
#pragma once

#include "image/slice.h"

// A scale of 0 is chosen to suit. Fails if the layers hold no wire, or the picture is too large.
bool sheet_check(const Circuit *circuit, const Slicing *slicing, Error *error);
bool sheet_draw(const Circuit *circuit, const Slicing *slicing, Image *image, Error *error);
