// Judges a test on the reference stepper, as plainly as the manual words it.
#pragma once

#include "reference.h"
#include "verify/script/script.h"

enum {
    REFEREE_PORTS = 4,
    REFEREE_GENERATIONS = 2048,
};

typedef struct {
    bool at[REFEREE_PORTS][REFEREE_GENERATIONS];
} History;

typedef struct {
    const Circuit *circuit; // for its ports
    const Grid *goldens;    // a golden file's name ends in its index, as in "3.ww"
    const Grid *undamaged;  // where `grid` begins by differing from it, no state is compared
    Grid grid;              // which the caller gives and frees

    const Test *test;
    uint64_t now, marked_at;
    Grid first, marked;
    History fired, idle;
} Referee;

bool referee_passes(Referee *referee, const Test *test);
uint64_t grid_heads(const Grid *grid);
// The smallest, or 0 if it is above `most`.
uint64_t grid_period(const Grid *grid, uint64_t wait, uint64_t most);
