// How the simd engine lays out a grid.
//
// The circuit's axes are reordered into a, b and c so as to waste the least. Each of the three
// planes (wire, heads, tails) has one bit a cell. A word's bits run along a, and a vector's lanes
// along b.
//
// If neighbouring cells were neighbouring bits, every word would have to be shifted, and mended
// with a bit from the next word, before its cells could be counted. So cells are interleaved. A row
// along a has `strips` words, and its cells are handed to those words in turn. With three strips:
//
//                 bit 0   bit 1   bit 2
//     strip 0       0       3       6   ...
//     strip 1       1       4       7   ...
//     strip 2       2       5       8   ...
//
// The neighbours of cell 4 are the same bit of the strips above and below it. Only the first and
// the last strip, which are each other's neighbours, need a shift.
//
// Rows are interleaved along b in the same way. A group of 2 * lanes rows is two vectors, one of
// its even rows and one of its odd rows. With four lanes:
//
//     even vector     0   2   4   6
//     odd vector      1   3   5   7
//
// Each vector then has one of its two neighbours in the same lanes of the other, and only the
// second neighbour takes a shift of lanes.
//
// A plane is thus an array [c][group][strip][parity][lane] of words, which a step reads straight
// through. Zeroes pad each layer, and zero layers pad a grid that is not flat.
//
// For skipping and threading, the b-c plane is cut into bands along its longer side, and each band
// into at most 64 tiles, so that one word says which tiles of a band hold a head. A tile spans the
// whole of a.
#pragma once

#include "engines/planes.h"

enum {
    SIMD_WIDEST_GROUP = 16,
    SIMD_LAYERS_AT_ONCE = 2,
};

typedef struct {
    AxisOrder order;
    bool flat;
    size_t strips, width, layers;       // along a, b and c; the last two rounded up to whole steps
    size_t layer_stride, origin, words; // all in words

    bool bands_along_c;
    size_t tile_width, tile_layers;
    size_t bands, tiles_a_band;
} SimdShape;

// Half-open, and in whole steps.
typedef struct {
    size_t b, b_end, c, c_end;
} SimdTile;

SimdShape simd_shape(Vec3 size);
bool simd_layout(const SimdShape *shape, size_t lanes, Vec3 size, PlaneLayout *layout,
                 Error *error);

// The first word of the group that starts at b, c.
static inline size_t simd_word(const SimdShape *shape, size_t b, size_t c)
{
    return shape->origin + c * shape->layer_stride + b * shape->strips;
}

static inline SimdTile simd_tile(const SimdShape *shape, size_t band, size_t tile)
{
    const size_t b = (shape->bands_along_c ? tile : band) * shape->tile_width;
    const size_t c = (shape->bands_along_c ? band : tile) * shape->tile_layers;
    return (SimdTile){b, MIN(b + shape->tile_width, shape->width), c,
                      MIN(c + shape->tile_layers, shape->layers)};
}

static inline size_t simd_tile_words(const SimdShape *shape)
{
    return shape->strips * MIN(shape->tile_width, shape->width) * shape->tile_layers;
}

typedef struct {
    size_t band, tile;
} SimdPlace;

static inline SimdPlace simd_place(const SimdShape *shape, Vec3 at)
{
    const Vec3 turned = axis_order_apply(shape->order, at);
    const size_t b = (size_t)turned.y / shape->tile_width,
                 c = (size_t)turned.z / shape->tile_layers;
    return shape->bands_along_c ? (SimdPlace){c, b} : (SimdPlace){b, c};
}

// The tiles that a brick overlaps, which are the same in each of its bands.
typedef struct {
    size_t first_band, last_band;
    uint64_t tiles;
} SimdPatch;

SimdPatch simd_brick_patch(const SimdShape *shape, Vec3 origin);
// Adds them to a set of tiles.
void simd_mark_brick(const SimdShape *shape, Vec3 origin, uint64_t *tiles);
