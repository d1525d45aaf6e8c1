// Advances the simd engine's planes by a round of several generations, on several threads.
//
// A band may take its next step as soon as both neighbours have caught up with it. So a thread
// sweeps a slanted front through its share of the bands, taking each through the whole round while
// it is in cache. Its share narrows by one band a generation at each edge, and each thread then
// fills in one of the wedges left between the shares. No cell is computed twice, and threads meet
// twice a round.
#pragma once

#include "engines/simd/kernel.h"

typedef struct {
    size_t band;
    uint64_t address;
    size_t number;
} SimdProbe;

typedef struct {
    SimdShape shape;
    Neighborhood neighborhood;
    const SimdKernel *kernel;
    Pool *pool;

    uint64_t *wire;
    uint64_t *heads[2]; // `now` indexes the heads; the other plane holds the tails
    size_t now;
    // Sets of tiles, by band. `live` can be read one band past either end.
    uint64_t *wired;
    uint64_t *live[2]; // at least the tiles where heads[i] is not zero
    size_t first, end; // no band outside is live

    SimdProbe *probes;   // sorted by band
    size_t *first_probe; // of each band, and one past the last
    size_t probe_count;
} SimdGrid;

// Advances between 1 and `most` generations, and returns how many. Sets rows of `fired` as Batch
// has it.
size_t simd_sweep(SimdGrid *grid, uint64_t most, uint8_t *fired);
