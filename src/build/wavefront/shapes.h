// The gates of a wavefront layout. Each fits the 3x3 cells around a site. Its two pins lie on
// either side of the site's middle in the plane before it, and its output is the middle of the
// plane after. None echoes, and each is ready again after SHAPE_SPACING generations.
#pragma once

#include "build/wavefront/logic.h"

enum {
    SHAPE_SPACING = 5,
    SHAPE_MOST_PLANES = 4,
    SHAPE_MOST_CELLS = 9 * SHAPE_MOST_PLANES,
    SHAPE_TURNS = 4,
};

typedef struct {
    Spot pins[2];
    Vec3 cells[SHAPE_MOST_CELLS]; // as planes after the pins', u, v
    int32_t count;
    int32_t delay; // from the pins to the output
} Shape;

// Relative to the site's middle, and turned by quarters. A relay's one pin is its output.
Shape shape_of(NodeKind kind, int32_t turns);
