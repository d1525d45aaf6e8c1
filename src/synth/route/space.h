// Where new wire may go. Each cell counts the wire in the 3x3x3 block around it, so one look tells
// whether wire there would touch any other.
//
// Wire that is fixed must never be touched. Routes may touch each other for a time, at a toll.
#pragma once

#include "circuit/circuit.h"

enum {
    SPACE_BUSY = 64,   // marks a cell that direct wire may need
    SPACE_SOLID = 128, // marks a cell that scenery fills, or that is outside
    SPACE_MOST_PAGES = 1 << 24,
    SPACE_PAGE_SIDE = 16,
    STEP_COST = 10, // the unit of tolls
};

typedef enum {
    WIRE_FIXED,
    WIRE_LAID, // by the routes
    WIRE_OWN,  // of the route that is being padded
    WIRE_KINDS,
} WireKind;

typedef struct {
    uint8_t around[WIRE_KINDS]; // the count of fixed wire also holds the marks
    uint8_t history;            // how much routes have fought over it
    uint32_t node;              // for the search that is under way
} SpaceCell;

typedef struct {
    const Circuit *circuit;
    Vec3 at;
} PlacedCircuit;

// Wire passes few of the cells around a large part. So cells come in pages that are made on demand,
// and only then is such a part drawn into them.
typedef struct {
    Box box;
    bool (*is_open)(const void *context, Vec3 at); // NULL if all the box is; set it before any use
    const void *context;
    ARRAY(PlacedCircuit) large;

    SpaceCell **pages;
    Indices made; // the numbers of those that exist
    Vec3 size_in_pages;
    SpaceCell outside;
    bool is_exhausted; // a page could not be had, and was taken to be solid
    int64_t pressure;  // the toll for touching another route
} Space;

typedef ARRAY(Vec3) Path;

// Free `space` whatever the result.
bool space_create(Space *space, Box box, Error *error);
void space_free(Space *space);

// The circuit must outlive the space.
void space_add_circuit(Space *space, const Circuit *circuit, Vec3 at);

// These take cells outside the box too.
void space_add_wire(Space *space, WireKind kind, Vec3 at);
void space_remove_wire(Space *space, WireKind kind, Vec3 at);
void space_mark_busy(Space *space, Box box);

SpaceCell *space_make_page(Space *space, Vec3 offset);

static inline size_t space_page_number(const Space *space, Vec3 offset)
{
    const Vec3 size = space->size_in_pages;
    return ((size_t)offset.z / SPACE_PAGE_SIDE * (size_t)size.y +
            (size_t)offset.y / SPACE_PAGE_SIDE) *
               (size_t)size.x +
           (size_t)offset.x / SPACE_PAGE_SIDE;
}

INLINE SpaceCell *space_cell(Space *space, Vec3 at)
{
    if (!box_holds(space->box, at))
        return &space->outside;
    const Vec3 offset = vec3_subtract(at, space->box.low);
    SpaceCell *page = space->pages[space_page_number(space, offset)];
    if (!page && !(page = space_make_page(space, offset)))
        return &space->outside;
    const int32_t mask = SPACE_PAGE_SIDE - 1;
    return page + ((offset.z & mask) * SPACE_PAGE_SIDE + (offset.y & mask)) * SPACE_PAGE_SIDE +
           (offset.x & mask);
}

// It is SPACE_SOLID or more where no wire can be.
static inline uint32_t cell_fixed_around(const SpaceCell *cell)
{
    return cell->around[WIRE_FIXED] & ~(uint32_t)SPACE_BUSY;
}

static inline uint32_t space_fixed_around(Space *space, Vec3 at)
{
    return cell_fixed_around(space_cell(space, at));
}

// What wire pays, beyond its step, to be in a cell where it touches so much of other routes.
static inline int64_t space_toll(const Space *space, const SpaceCell *cell, uint32_t touched)
{
    const int64_t history = cell->history;
    return history + (touched ? space->pressure * (2 * STEP_COST + history) / (2 * STEP_COST) : 0);
}
