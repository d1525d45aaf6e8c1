// Advances a whole mosaic, with its squares shared among threads.
//
// A stride has two stages. Each joins every two by two nodes and takes their result, which lies
// half a node along. The first starts one node outside, so its grid is one larger; the second is
// back in place.
#pragma once

#include "engines/hashlife/evolve.h"
#include "engines/hashlife/mosaic.h"

enum {
    GRID_NODES = (MOSAIC_SIDE + 1) * (MOSAIC_SIDE + 1),
    MOST_EVOLVERS = 8,
};

typedef struct {
    NodeId nodes[GRID_NODES];
} Grid;

typedef struct {
    const Engine *engine; // for its threads and probes
    const Mosaic *mosaic;
    Evolver *evolvers; // the first is the calling thread's
    size_t evolver_count;
    bool busy; // the last stage was worth sharing
} Strider;

static inline uint64_t full_stride(const Mosaic *mosaic)
{
    return 2 * most_generations(mosaic->level + 1);
}

// Takes at most a full stride, and adds it to the batch. If it halts, only the store has changed.
Halt take_stride(Strider *strider, Grid *grid, uint32_t generations, Batch *batch);
