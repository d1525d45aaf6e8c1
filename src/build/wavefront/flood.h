// Lee's maze router, 64 cells at a time: all the cells of each plane that a branch from one lane
// can reach. Time runs with the planes, so each follows from the one before by growing it by a
// cell.
#pragma once

#include "build/wavefront/field.h"

// A wire in transit: one cell in each plane, from `last` backwards.
typedef struct {
    int32_t last;
    ARRAY(Spot) cells;
} Trail;

typedef struct {
    const Field *field;
    Spot lane;
    int32_t first, end; // planes
    int32_t first_row, rows;
    size_t first_word, words;
    ARRAY(uint64_t) bits;
    ARRAY(Vec3) tried;
} Flood;

// Branches leave the lane at plane `first` or later, and stay between the two corners. A flood that
// is zeroed or has been used may be begun.
void flood_begin(Flood *flood, const Field *field, Spot lane, int32_t first, Spot low, Spot high);
void flood_free(Flood *flood);
bool flood_advance(Flood *flood, int32_t plane, Error *error);
bool flood_reaches(const Flood *flood, int32_t plane, Spot at);
// Finds a way back from a cell that it reaches to the lane, clear of `other`. It may miss one.
bool flood_trace(Flood *flood, int32_t plane, Spot at, const Trail *other, Trail *trail);
