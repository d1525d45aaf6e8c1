// Places the components that the design does not. Each in turn goes to the free place that makes
// its links shortest, and a few more rounds let the early ones move up to their later neighbours.
#pragma once

#include "synth/design/schematic.h"

typedef struct {
    int32_t looseness; // about how many cells to leave around each part for wire
    Box bounds;
    uint64_t variant; // any but 0 gathers the parts around a random place in `bounds`
} Placing;

bool place_components(Schematic *schematic, const Placing *placing, Error *error);
