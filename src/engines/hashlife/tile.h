// A square of 32x32 cells in one layer.
//
// A word holds a row: the low bits of its cells' states in the lower half, and the high bits in the
// upper. The rows are dealt into eight strips in turn, so strip 0 has rows 0, 8, 16 and 24. A
// vector of a strip's rows thus finds its neighbours in the same lanes of the strips beside it.
#pragma once

#include "base/inline.h"
#include "circuit/cell.h"

#include <stddef.h>

enum {
    TILE_SIDE = 32,
    TILE_SHIFT = 5,
    STRIPS = 8,
    TILE_STRIP_ROWS = TILE_SIDE / STRIPS,
};

typedef struct {
    uint64_t rows[TILE_SIDE]; // by tile_row
} Tile;

static inline size_t tile_row(int32_t y)
{
    return (size_t)y % STRIPS * TILE_STRIP_ROWS + (size_t)y / STRIPS;
}

INLINE void tile_prefetch(const Tile *tile)
{
    enum {
        ROWS_A_CACHE_LINE = 8
    };
    for (size_t i = 0; i < TILE_SIDE; i += ROWS_A_CACHE_LINE)
        __builtin_prefetch(&tile->rows[i]);
}

static inline Cell tile_cell(const Tile *tile, int32_t x, int32_t y)
{
    const uint64_t cells = tile->rows[tile_row(y)] >> x;
    return (Cell)((cells & 1) | (cells >> TILE_SIDE & 1) << 1);
}

// The cell must be wire.
static inline void tile_excite(Tile *tile, int32_t x, int32_t y)
{
    uint64_t *row = &tile->rows[tile_row(y)];
    *row = (*row | UINT64_C(1) << x) & ~(UINT64_C(1) << (TILE_SIDE + x));
}

static inline bool tile_has_wire(const Tile *tile)
{
    uint64_t wire = 0;
    for (size_t i = 0; i < TILE_SIDE; i++)
        wire |= tile->rows[i];
    return wire != 0;
}

// An electron's two bits differ.
static inline bool tile_has_electrons(const Tile *tile)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < TILE_SIDE; i++)
        differences |= tile->rows[i] ^ tile->rows[i] >> TILE_SIDE;
    return (uint32_t)differences != 0;
}

// Eight by eight cells, in planes of a byte a row. Their corner is at multiples of eight.
typedef struct {
    uint64_t low, high;
} TilePatch;

// The place must be empty.
static inline void tile_put_patch(Tile *tile, int32_t x, int32_t y, TilePatch patch)
{
    uint64_t *first = &tile->rows[tile_row(y)];
#pragma GCC unroll 8
    for (size_t row = 0; row < STRIPS; row++)
        first[row * TILE_STRIP_ROWS] |=
            ((patch.low >> 8 * row & 0xff) | (patch.high >> 8 * row & 0xff) << TILE_SIDE) << x;
}

static inline TilePatch tile_patch(const Tile *tile, int32_t x, int32_t y)
{
    const uint64_t *first = &tile->rows[tile_row(y)];
    TilePatch patch = {0};
#pragma GCC unroll 8
    for (size_t row = 0; row < STRIPS; row++) {
        const uint64_t cells = first[row * TILE_STRIP_ROWS] >> x;
        patch.low |= (cells & 0xff) << 8 * row;
        patch.high |= (cells >> TILE_SIDE & 0xff) << 8 * row;
    }
    return patch;
}
