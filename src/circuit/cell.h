// The states of a cell, and which cells are its neighbours.
#pragma once

#include <stdbool.h>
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
    if (neighborhood == NEIGHBORS_6)
        return 1;
    return neighborhood == NEIGHBORS_18 ? 2 : 3;
}

static inline const char *cell_name(Cell cell)
{
    static const char *const names[CELL_STATES] = {"empty", "head", "tail", "conductor"};
    return names[cell];
}

// The state of a wire cell.
static inline Cell cell_from_bits(bool head, bool tail)
{
    if (head)
        return CELL_HEAD;
    return tail ? CELL_TAIL : CELL_CONDUCTOR;
}
