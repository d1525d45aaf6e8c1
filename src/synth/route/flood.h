// Lee's maze router, 64 cells at a time: all the cells of each plane that a branch from one track
// can reach. Time runs with the planes, so each follows from the one before by growing it by a
// cell.
#pragma once

#include "synth/route/grid.h"

// A wire in transit: one cell in each plane, from `last` backwards.
typedef struct {
    int32_t last;
    ARRAY(GridPoint) cells;
} Trail;

typedef struct {
    const RoutingGrid *grid;
    GridPoint track;
    int32_t first, end; // planes
    int32_t first_row, rows;
    size_t first_word, words;
    ARRAY(uint64_t) bits;
    ARRAY(Vec3) tried;
} Flood;

// Branches leave the track at plane `first` or later, and stay between the two corners. A flood
// that is zeroed or has been used may be begun.
void flood_begin(Flood *flood, const RoutingGrid *grid, GridPoint track, int32_t first,
                 GridPoint low, GridPoint high);
void flood_free(Flood *flood);
bool flood_advance(Flood *flood, int32_t plane, Error *error);
bool flood_reaches(const Flood *flood, int32_t plane, GridPoint at);
// Finds a way back from a cell that it reaches to the track, clear of `other`. It may miss one.
bool flood_trace(Flood *flood, int32_t plane, GridPoint at, const Trail *other, Trail *trail);
