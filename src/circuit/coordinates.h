// Positions, boxes, axes and neighbourhoods as users write them.
#pragma once

#include "base/parse.h"
#include "circuit/cell.h"
#include "circuit/geometry.h"

// X,Y,Z.
bool parse_position(Span text, Vec3 *at, Error *error);
// X,Y,Z or X,Y,Z..X,Y,Z, with the corners in any order.
bool parse_box(Span text, Box *box, Error *error);
bool parse_axis(Span text, int32_t *axis, Error *error);
bool parse_neighborhood(Span text, Neighborhood *neighborhood, Error *error);
