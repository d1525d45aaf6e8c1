// Where new wire may go. Each cell counts the wire in the 3x3x3 block around it, so one look tells
// whether wire there would touch any other.
#pragma once

#include "circuit/circuit.h"

enum {
    SPACE_BUSY = 64,   // marks a cell that direct wire may need
    SPACE_SOLID = 128, // added to the count of a cell that scenery fills, or that is outside
    SPACE_MOST_CELLS = 1000 * 1000 * 1000,
};

typedef struct {
    Box box;
    uint8_t *counts;
} Space;

typedef ARRAY(Vec3) Path;

// Free `space` whatever the result.
bool space_create(Space *space, Box box, Error *error);
void space_free(Space *space);

// These take cells outside the box too.
void space_add_wire(Space *space, Vec3 at);
void space_remove_wire(Space *space, Vec3 at);
void space_mark_busy(Space *space, Box box);
void space_add_circuit(Space *space, const Circuit *circuit, Vec3 at);

// The cell must be inside.
static inline uint64_t space_index(const Space *space, Vec3 at)
{
    return box_index(space->box, at);
}

static inline uint32_t space_count_and_mark(const Space *space, Vec3 at)
{
    return box_holds(space->box, at) ? space->counts[space_index(space, at)] : SPACE_SOLID;
}

static inline uint32_t space_count(const Space *space, Vec3 at)
{
    return space_count_and_mark(space, at) & ~(uint32_t)SPACE_BUSY;
}
