// Advances a whole root grid, with its squares shared among threads.
//
// A leap has two halves. Each joins every two by two nodes and takes their result, which lies
// half a node along. The first starts one node outside, so its grid is one larger; the second is
// back in place.
#pragma once

#include "engines/hashlife/evolve.h"
#include "engines/hashlife/root_grid.h"

enum {
    GRID_NODES = (ROOT_GRID_SIDE + 1) * (ROOT_GRID_SIDE + 1),
    MOST_EVOLVERS = 8,
};

typedef struct {
    NodeId nodes[GRID_NODES];
} Grid;

typedef struct {
    const Engine *engine; // for its threads and probes
    const RootGrid *roots;
    Evolver *evolvers; // the first is the calling thread's
    size_t evolver_count;
    bool busy; // the last half leap was worth sharing
} Leaper;

static inline uint64_t full_leap(const RootGrid *roots, uint32_t block_steps)
{
    return (uint64_t)block_steps << (roots->level + 1);
}

// Takes at most a full leap, and adds it to the batch. If it halts, only the store has changed.
Halt take_leap(Leaper *leaper, Grid *grid, uint32_t generations, Batch *batch);
