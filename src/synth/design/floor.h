// The components as the placer sees them: boxes that it moves and turns, with pins that need room
// in front of them. Bins find the neighbours of each without a look at all the others.
#pragma once

#include "synth/design/room.h"

enum {
    ORIENTATIONS = 48
};

typedef struct {
    Vec3 at;       // the low corner, after turning
    uint32_t turn; // one of the orientations, of which 0 changes nothing
} Pose;

// A pin that has a link.
typedef struct {
    uint32_t pin;
    uint32_t driver; // the pin at the start of a link that ends here, plus one
    int32_t reach;   // from the port to the tip, where wire is free to turn
    Vec3 facing, tip;
    Box approach; // which other wire should not touch
} Lead;

typedef struct {
    Pose pose;
    Box body, extent; // the extent holds the approaches too
    Lead *leads;
    uint32_t lead_count;
    bool is_large; // it is in no bin
    Vec3 bin;
    uint32_t next_in_bin; // plus one
} Block;

typedef struct {
    const Schematic *schematic;
    Block *blocks; // of each component
    Lead *leads;
    Lead **lead_of; // each pin, or NULL

    Indices large;
    uint32_t *bins; // a hash table of the first block in each, plus one
    size_t bin_mask;
    Vec3 bin_size, widest; // of the blocks in bins
    int32_t sight;
} Floor;

// Each block starts where its component is.
Floor floor_create(const Schematic *schematic);
void floor_free(Floor *floor);

// From now on, blocks are neighbours if their extents are at most `sight` apart.
void floor_sort_into_bins(Floor *floor, int32_t sight);
void floor_move(Floor *floor, uint32_t number, Pose pose);
// Replaces the list with the blocks that may be neighbours of a box.
void floor_list_near(const Floor *floor, Box box, Indices *near);
// The box that a component would have.
Box floor_body(const Floor *floor, uint32_t number, Pose pose);

// Moves and turns the components themselves.
bool floor_commit(const Floor *floor, Error *error);

static inline int64_t cube_root_up(int64_t volume)
{
    int64_t side = 1;
    while (side * side * side < volume)
        side++;
    return side;
}

// In steps between their nearest cells; if they overlap, 1 less the steps that would part them.
static inline int32_t boxes_distance(Box a, Box b)
{
    int32_t distance = INT32_MIN;
    for (int32_t axis = 0; axis < AXES; axis++)
        distance =
            MAX(distance, MAX(a.low.on[axis] - b.high.on[axis], b.low.on[axis] - a.high.on[axis]));
    return distance;
}
