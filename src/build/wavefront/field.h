// The space of a wavefront layout: a stack of square planes. Every signal moves on by one plane
// each generation, so a cell's plane is its age, and whatever meets in a plane is on time.
//
// A signal that waits runs straight, in a lane. Lanes stand on sites four cells apart, which leaves
// corridors between them for the wire in transit, even when every site is taken:
//
//     . . . . . . . . .     # a lane
//     . + + + . + + + .     + wire here would touch it
//     . + # + . + # + .     . a corridor
//     . + + + . + + + .
//     . . . . . . . . .
#pragma once

#include "build/wavefront/logic.h"

enum {
    LANE_PITCH = 4,
    FIELD_MOST_BYTES = 1 << 30,
};

// Each plane has a bitmap, row by row, of the cells at which wire would touch wire of each kind.
typedef enum {
    NEAR_TRANSIT, // and gates
    NEAR_LANE,
    NEAR_KINDS,
} Nearness;

typedef struct {
    int32_t free_from; // the first plane at which nothing passes over it any more
    bool taken;        // by a lane whose end is not known yet
    bool reserved;     // for a register
} Site;

typedef struct {
    int32_t side;  // in sites
    int32_t width; // in cells
    size_t words;  // in a row
    ARRAY(uint64_t *) planes;
    uint64_t *blank; // what a new plane starts as: the open lanes, and the border
    Site *sites;
    ARRAY(Vec3) cells; // all but the lanes', as plane, u, v
    int32_t top;       // the last plane that has any
} Field;

// Free `field` whatever the result.
bool field_create(Field *field, int32_t side, Error *error);
void field_free(Field *field);
// The other functions need the planes that they touch to exist.
bool field_extend(Field *field, int32_t plane, Error *error);

bool field_add_cell(Field *field, int32_t plane, Spot at, Error *error);
// A lane runs on for ever until it is closed.
void field_open_lane(Field *field, Spot at, int32_t first);
void field_close_lane(Field *field, Spot at, int32_t last);

static inline Spot field_site_center(int32_t column, int32_t row)
{
    return (Spot){LANE_PITCH * column + LANE_PITCH / 2, LANE_PITCH * row + LANE_PITCH / 2};
}

static inline Site *field_site(const Field *field, Spot at)
{
    return &field->sites[at.v / LANE_PITCH * field->side + at.u / LANE_PITCH];
}

static inline size_t field_row_offset(const Field *field, Nearness kind, int32_t v)
{
    return ((size_t)v * NEAR_KINDS + kind) * field->words;
}

static inline const uint64_t *field_row(const Field *field, Nearness kind, int32_t plane, int32_t v)
{
    return field->planes.items[plane] + field_row_offset(field, kind, v);
}

static inline bool field_is_near(const Field *field, Nearness kind, int32_t plane, Spot at)
{
    return field_row(field, kind, plane, at.v)[at.u / 64] >> at.u % 64 & 1;
}
