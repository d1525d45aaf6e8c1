// Text on an RGBA overlay. The font has only ASCII: accents are dropped, and the rest shows as '?'.
#pragma once

#include "image/image.h"

typedef struct {
    int32_t left, top, width, height;
} Rectangle;

// Pixels to a dot of the font: larger pictures get larger letters.
int32_t lettering_scale(const Image *overlay);
// The panel that `text`, which may have several lines, takes at 0,0.
Rectangle lettering_measure(const Image *overlay, const char *text);
// These draw only what falls inside the overlay.
void lettering_draw(Image *overlay, Rectangle panel, const char *text, Color color);
void lettering_fill(Image *overlay, Rectangle area, Color color);
