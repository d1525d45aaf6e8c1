// Layers of a circuit as pictures. A z cut is seen from above; x and y cuts have z up, and the
// other axis growing to the right. Several layers are stacked downwards, the lowest first.
#pragma once

#include "circuit/circuit.h"
#include "image/image.h"

// Which layers a picture shows, and how.
typedef struct {
    int32_t axis;
    int32_t first, layers;
    int32_t scale;    // pixels a cell
    bool transparent; // empty cells are transparent, because black means something else
} Slicing;

static inline int slice_across(int32_t axis)
{
    return axis == AXIS_X ? AXIS_Y : AXIS_X;
}

static inline int slice_up(int32_t axis)
{
    return axis == AXIS_Z ? AXIS_Y : AXIS_Z;
}

// What a circuit's colours ask of its pictures.
typedef struct {
    bool transparent; // see Slicing
    bool alpha;
} SliceStyle;

SliceStyle slice_style(const Circuit *circuit);
bool slice_check_size(Vec3 size, const Slicing *slicing, Error *error);
bool slice_draw(const Circuit *circuit, const Slicing *slicing, bool alpha, Image *image,
                Error *error);
