// The text over the viewer's picture.
#pragma once

#include "viewer/state.h"

// `overlay` is transparent, and as large as the picture.
void hud_draw(const Viewer *viewer, Image *overlay);
