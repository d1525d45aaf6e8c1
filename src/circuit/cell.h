// The states of a cell, and which cells are its neighbours.
#pragma once

#include <stdint.h>

typedef enum {
    CELL_EMPTY,
    CELL_HEAD,
    CELL_TAIL,
    CELL_CONDUCTOR,
    CELL_STATES,
} Cell;

typedef enum {
    NEIGHBORS_6 = 6,   // faces
    NEIGHBORS_18 = 18, // faces and edges
    NEIGHBORS_26 = 26, // faces, edges and corners
} Neighborhood;

// Along how many axes at once a neighbour may be offset.
static inline int32_t neighborhood_reach(Neighborhood neighborhood)
{
    return neighborhood == NEIGHBORS_6 ? 1 : neighborhood == NEIGHBORS_18 ? 2 : 3;
}

static inline const char *cell_name(Cell cell)
{
    static const char *const names[CELL_STATES] = {"empty", "head", "tail", "conductor"};
    return names[cell];
}
