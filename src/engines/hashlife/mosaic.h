// A whole circuit as a small grid of nodes, and the moving of cells between it and the bricks.
//
// The usual single root would add levels whose squares hold most of the circuit, and so almost
// never recur. The grid leaves those out, and lets a run stop after any of its steps.
#pragma once

#include "engines/hashlife/store.h"
#include "engines/planes.h"

enum {
    MOSAIC_SIDE = 4, // nodes, at most
    MOSAIC_NODES = MOSAIC_SIDE * MOSAIC_SIDE,
};

// The bricks that lie in one column between the same two multiples of 8 along z.
typedef struct {
    Vec3 corner;
    uint32_t first_brick; // plus one
} Slab;

typedef struct {
    AxisOrder order; // the axis that is not divided comes last
    uint32_t level;
    int32_t width, height; // in nodes

    ARRAY(Slab) slabs;     // in Morton order of their columns, and in each from the top
    uint32_t *next_brick;  // in the same slab, plus one
    size_t deepest_column; // at most so many layers of a block have wire
} Mosaic;

// The level and size are those of the circuit's box, so they outlast any edit.
Mosaic mosaic_plan(const Circuit *circuit);
// Sorts the bricks into slabs. This must follow any change of the wire.
bool mosaic_survey(Mosaic *mosaic, const Circuit *circuit, Error *error);
void mosaic_free(Mosaic *mosaic);

// `grid` is in rows of the mosaic's width. Fails if the store is full.
bool mosaic_build(const Mosaic *mosaic, const Circuit *circuit, Maker *maker, NodeId *grid);
void mosaic_read(const Mosaic *mosaic, const Store *store, const NodeId *grid, Circuit *circuit);

// For a wire cell, in the mosaic's order of axes.
Cell mosaic_cell(const Mosaic *mosaic, const Store *store, const NodeId *grid, Vec3 at);
// Makes it a head. Fails if the store is full.
bool mosaic_excite(const Mosaic *mosaic, Maker *maker, NodeId *grid, Vec3 at);
