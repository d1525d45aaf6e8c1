// Advances the simd engine's planes by a round of several generations, on several threads.
//
// This is temporal blocking, with trapezoids. Stepping the whole grid once a generation would fetch
// every plane from main memory each time. But a band may take its next step as soon as both of its
// neighbours have caught up with it, so it can go through the whole round while it is in cache.
//
// Each thread has a share of the bands. It cannot step the edge of its share a second time, since
// the band beyond belongs to another thread, so it computes a trapezoid that narrows by one band a
// generation. When all are done, each fills in one of the wedges left between the trapezoids:
//
//     last generation      ..  ..  4   5   ..  ..  |  ..  ..  4   5   ..  ..
//                          ..  2   3   4   5   ..  |  ..  2   3   4   5   ..
//     first generation     0   1   2   3   4   5   |  0   1   2   3   4   5
//                             first thread's bands |  second thread's bands
//
// The numbers give the order within a trapezoid: a slanted front moves through it, and only the
// bands under the front need be in cache. The dots are the wedges. No cell is computed twice, and
// the threads meet twice a round.
//
// In a wide grid even the front is too large for the cache. It then passes through the trapezoid
// several times, each over a window of every band's tiles. A window moves back by one tile a
// generation, so the tiles beside it have always caught up.
#pragma once

#include "engines/simd/kernel.h"

typedef struct {
    SimdPlace place;
    uint64_t address;
    uint32_t number;
    uint32_t fired; // a bit for each generation of the round in which it was a head
} SimdProbe;

typedef struct {
    SimdShape shape;
    Neighborhood neighborhood;
    const SimdKernel *kernel;
    Pool *pool;
    size_t forced_window; // in tiles; or 0

    uint64_t *wire;
    uint64_t *heads[2]; // `now` indexes the heads; the other plane holds the tails
    size_t now;
    // Sets of tiles, by band. `live` can be read one band past either end.
    uint64_t *wired;
    uint64_t *live[2]; // at least the tiles where heads[i] is not zero
    size_t first, end; // no band outside is live

    SimdProbe *probes;   // the watched ones, sorted by band
    size_t *first_probe; // of each band, and one past the last
    size_t probe_count;
} SimdGrid;

// Advances between 1 and `most` generations, and returns how many. Sets bits of the probes'
// `fired`.
size_t simd_sweep(SimdGrid *grid, uint64_t most);
