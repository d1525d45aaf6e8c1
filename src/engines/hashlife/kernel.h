// Steps a block of 64x64 cells. kernel.c is built once for each instruction set.
#pragma once

#include "engines/hashlife/tile.h"

enum {
    BLOCK_SIDE = 2 * TILE_SIDE,
    BLOCK_STRIP_ROWS = BLOCK_SIDE / STRIPS,
    BLOCK_STEPS = TILE_SIDE / 2, // after more, the edges would have reached the middle tile
};

// A word a row, in strips as a tile's are.
typedef struct {
    _Alignas(64) uint64_t wire[BLOCK_SIDE];
    uint64_t heads[BLOCK_SIDE], tails[BLOCK_SIDE];
} BlockLayer;

static inline size_t block_row(int32_t y)
{
    return (size_t)y % STRIPS * BLOCK_STRIP_ROWS + (size_t)y / STRIPS;
}

typedef struct {
    // Returns whether the layer has a head or a tail.
    bool (*assemble)(const Tile *const quarters[4], BlockLayer *layer);
    // The layers are adjacent, and there is nothing around them.
    void (*step)(BlockLayer *layers, size_t count, Neighborhood neighborhood, uint32_t generations);
    void (*take_middle)(const BlockLayer *layer, Tile *tile);
} BlockKernel;

extern const BlockKernel block_kernel_portable, block_kernel_avx2, block_kernel_avx512;
