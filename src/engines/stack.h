// Steps many small circuits of one size, as a search does with its candidates.
#pragma once

#include "circuit/edit.h"
#include "os/pool.h"

enum {
    STACK_MOST_CELLS = 1 << 18 // in one circuit
};

typedef struct {
    uint8_t *cells; // [circuit][z][y][x], replaced by the last generation
    size_t count;
    Vec3 size;
    Neighborhood neighborhood;
    uint64_t generations;
    Cells probes;
    uint8_t *fired; // [circuit][probe][generations + 1]
} Stack;

// If it fails, nothing has changed.
bool stack_step(const Stack *stack, Pool *pool, Error *error);
