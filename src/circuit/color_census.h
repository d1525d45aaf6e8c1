// How many voxels a circuit has of each colour.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    Color color;
    uint64_t voxels;
} ColorCount;

typedef ARRAY(ColorCount) ColorCensus;

// The commonest colour first. The caller frees the array.
bool color_census(const Circuit *circuit, ColorCensus *census, Error *error);
