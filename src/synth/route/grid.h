// The space of a wavefront layout: a stack of square planes. Every signal moves on by one plane
// each generation, so a cell's plane is its age, and whatever meets in a plane is on time.
//
// A signal that waits runs straight, in a track. Tracks stand on sites four cells apart, which
// leaves corridors between them for the wire in transit, even when every site is taken:
//
//     . . . . . . . . .     # a track
//     . + + + . + + + .     + wire here would touch it
//     . + # + . + # + .     . a corridor
//     . + + + . + + + .
//     . . . . . . . . .
#pragma once

#include "synth/cells/netlist.h"

enum {
    TRACK_PITCH = 4,
    ROUTING_MOST_BYTES = 1 << 30,
};

// Each plane has a bitmap, row by row, of the cells at which wire would touch wire of each kind.
typedef enum {
    NEAR_TRANSIT, // and gates
    NEAR_TRACK,
    NEAR_KINDS,
} Nearness;

typedef struct {
    int32_t free_from; // the first plane at which nothing passes over it any more
    bool taken;        // by a track whose end is not known yet
    bool reserved;     // for a register
} Site;

typedef struct {
    int32_t side;  // in sites
    int32_t width; // in cells
    size_t words;  // in a row
    ARRAY(uint64_t *) planes;
    uint64_t *blank; // what a new plane starts as: the open tracks, and the border
    Site *sites;
    ARRAY(Vec3) cells; // all but the tracks', as plane, u, v
    int32_t top;       // the last plane that has any
} RoutingGrid;

// Free `grid` whatever the result.
bool routing_create(RoutingGrid *grid, int32_t side, Error *error);
void routing_free(RoutingGrid *grid);
// The other functions need the planes that they touch to exist.
bool routing_extend(RoutingGrid *grid, int32_t plane, Error *error);

bool routing_add_cell(RoutingGrid *grid, int32_t plane, GridPoint at, Error *error);
// A track runs on for ever until it is closed.
void routing_open_track(RoutingGrid *grid, GridPoint at, int32_t first);
void routing_close_track(RoutingGrid *grid, GridPoint at, int32_t last);

static inline GridPoint routing_site_center(int32_t column, int32_t row)
{
    return (GridPoint){TRACK_PITCH * column + TRACK_PITCH / 2, TRACK_PITCH * row + TRACK_PITCH / 2};
}

static inline Site *routing_site(const RoutingGrid *grid, GridPoint at)
{
    return &grid->sites[at.v / TRACK_PITCH * grid->side + at.u / TRACK_PITCH];
}

static inline size_t routing_row_offset(const RoutingGrid *grid, Nearness kind, int32_t v)
{
    return ((size_t)v * NEAR_KINDS + kind) * grid->words;
}

static inline const uint64_t *routing_row(const RoutingGrid *grid, Nearness kind, int32_t plane,
                                          int32_t v)
{
    return grid->planes.items[plane] + routing_row_offset(grid, kind, v);
}

static inline bool routing_is_near(const RoutingGrid *grid, Nearness kind, int32_t plane,
                                   GridPoint at)
{
    return routing_row(grid, kind, plane, at.v)[at.u / 64] >> at.u % 64 & 1;
}
