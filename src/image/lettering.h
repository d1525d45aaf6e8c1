// Text in pictures. The font has only ASCII: accents are dropped, and the rest shows as '?'.
#pragma once

#include "image/image.h"

#define LETTERING_PANEL_COLOR UINT32_C(0xd00c1018)

typedef struct {
    int32_t left, top, width, height;
} Rectangle;

static inline bool rectangles_meet(Rectangle a, Rectangle b)
{
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

static inline Rectangle rectangle_grow(Rectangle area, int32_t margin)
{
    return (Rectangle){area.left - margin, area.top - margin, area.width + 2 * margin,
                       area.height + 2 * margin};
}

// Bare text, with `scale` pixels to a dot of the font. The extent is at 0,0.
Rectangle lettering_extent(const char *text, int32_t scale);
void lettering_write(Image *image, int32_t left, int32_t top, int32_t scale, const char *text,
                     Color color);

// Text on a dark panel, in an RGBA overlay.
// Pixels to a dot of the font: larger pictures get larger letters.
int32_t lettering_scale(const Image *overlay);
// The panel that `text`, which may have several lines, takes at 0,0.
Rectangle lettering_measure(const Image *overlay, const char *text);
// These draw only what falls inside the overlay.
void lettering_draw(Image *overlay, Rectangle panel, const char *text, Color color);
void lettering_fill(Image *overlay, Rectangle area, Color color);
