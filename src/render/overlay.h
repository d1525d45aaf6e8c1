// A shot's text: the ports' names, the legend and the caption.
#pragma once

#include "circuit/circuit.h"
#include "image/image.h"
#include "render/shot.h"

// `overlay` is RGBA, and as large as the picture.
bool overlay_draw(Image *overlay, const Shot *shot, const Circuit *circuit, Error *error);
