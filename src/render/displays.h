// Makes the lit pixels of a circuit's displays glow, and darkens the others. By their states alone
// they would look alike, since most cells of a lit pixel are conductors at any moment.
#pragma once

#include "render/coloring.h"

typedef ARRAY(bool) LitPixels;

// Reads each pixel from the cells.
bool displays_read(const Circuit *circuit, LitPixels *lit, bool *has_changed, Error *error);
// If `tints` is empty, the other wire gets the tint 0, which stands for its state's colour.
bool displays_tint(const Circuit *circuit, const LitPixels *lit, Tints *tints, Error *error);
