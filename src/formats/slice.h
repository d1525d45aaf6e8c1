// Layers of a circuit as pictures. A z cut is seen from above; x and y cuts have z up, and the
// other axis growing to the right. Several layers are stacked downwards, the lowest first.
#pragma once

#include "formats/image.h"
#include "formats/settings.h"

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
Image slice_draw(const Circuit *circuit, const Slicing *slicing, bool alpha);
