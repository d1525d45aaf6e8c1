// The inside of a hull: the cells that have its scenery somewhere in each of the six directions,
// and are not scenery themselves.
#pragma once

#include "synth/route/space.h"

enum {
    HULL_MOST_CELLS = 1 << 27 // of the box around its scenery
};

typedef struct {
    Box box;               // around the scenery
    uint8_t *marks;        // of each of its cells
    Box inner;             // around the inside
    uint32_t compartments; // that it is made of
} Hull;

// Wire cannot pass from one compartment to another. So only those that lie beside one of `seeds`
// count as inside, or the largest if there is none. Free `hull` whatever the result.
bool hull_create(Hull *hull, const Circuit *circuit, Vec3 at, const Path *seeds, Error *error);
void hull_free(Hull *hull);
bool hull_holds(const Hull *hull, Vec3 at);
