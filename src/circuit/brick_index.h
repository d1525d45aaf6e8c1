// Finds a brick's number from its place, in two levels. A hash map finds the block of 4x2x2 bricks
// that holds it, and the block lists their numbers side by side. Bricks are nearly always
// wanted beside the last, so most look-ups stay in the cache; with a slot for each brick, every one
// would miss. All zeroes is an empty index.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "circuit/geometry.h"

typedef struct {
    uint32_t numbers[2][2][4]; // [z][y][x]
} BrickBlock;

typedef struct {
    Map block_numbers; // from 1
    ARRAY(BrickBlock) blocks;
    MapSlot recent; // the block last written
} BrickIndex;

// A place is counted in bricks, and is not negative. Numbers start at 1, and 0 is none.
uint32_t brick_index_get(const BrickIndex *index, Vec3 place);
// Where the number is kept, until the next call; NULL if memory is out.
uint32_t *brick_index_entry(BrickIndex *index, Vec3 place, Error *error);
// Makes room for so many bricks that lie close together, if it can.
void brick_index_expect(BrickIndex *index, size_t bricks);

// `copy` must be empty.
bool brick_index_copy(BrickIndex *copy, const BrickIndex *index, Error *error);
void brick_index_free(BrickIndex *index);
