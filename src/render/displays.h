// Makes the lit pixels of a circuit's displays glow, and darkens the others. By their states alone
// they would look alike, since most cells of a lit pixel are conductors at any moment.
#pragma once

#include "render/coloring.h"

typedef ARRAY(bool) LitPixels;

// Reads each pixel from the cells, and appends the faces of those that have changed. If `lit` is
// empty, that is all of them.
bool displays_read(const Circuit *circuit, LitPixels *lit, TintedBoxes *changed, Error *error);
