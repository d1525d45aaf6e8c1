// Names for points in a picture. Each stands where it hides nothing, with a line to its point.
#pragma once

#include "image/lettering.h"

// The parts of a picture that should stay in view, on a coarse grid.
typedef struct {
    int32_t side; // of a square of the grid, in pixels
    int32_t columns, rows;
    uint32_t *sums; // marks at first, and then a summed-area table
} Occupancy;

bool occupancy_create(Occupancy *occupancy, const Image *image, Error *error);
void occupancy_free(Occupancy *occupancy);
void occupancy_mark(Occupancy *occupancy, Rectangle area);

typedef struct {
    const char *name;
    int32_t x, y;
    Color color;
    Rectangle room; // that its label must stay in
} Callout;

// Points that are numbered alike and too close to tell apart share a label, such as "a0..a7". A
// label that finds no room is left out. This uses up `occupancy`.
void callouts_draw(Image *image, const Callout *callouts, size_t count, int32_t scale,
                   Occupancy *occupancy);
