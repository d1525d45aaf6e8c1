// The text over the viewer's picture, and the help beside it.
#pragma once

#include "viewer/state.h"

// The pixels that the help takes from the right of a window of this size.
int32_t hud_help_width(const Viewer *viewer, int32_t width, int32_t height);
// `overlay` is transparent, and as large as the window.
bool hud_draw(const Viewer *viewer, Image *overlay, Error *error);
