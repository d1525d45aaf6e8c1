// A whole circuit as a small grid of nodes, and the moving of cells between it and the bricks.
//
// The usual single root would add levels whose squares hold most of the circuit, and so almost
// never recur. The grid leaves those out, and lets a run stop after any of its steps.
#pragma once

#include "engines/hashlife/store.h"
#include "engines/planes.h"

enum {
    ROOT_GRID_SIDE = 4, // nodes, at most
    ROOT_GRID_NODES = ROOT_GRID_SIDE * ROOT_GRID_SIDE,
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
} RootGrid;

// The level and size are those of the circuit's box, so they outlast any edit.
RootGrid roots_plan(const Circuit *circuit);
// Sorts the bricks into slabs. This must follow any change of the wire.
bool roots_survey(RootGrid *roots, const Circuit *circuit, Error *error);
void roots_free(RootGrid *roots);

// `grid` is in rows of the root grid's width. Fails if the store is full.
bool roots_build(const RootGrid *roots, const Circuit *circuit, Allocator *allocator, NodeId *grid);
void roots_read(const RootGrid *roots, const Store *store, const NodeId *grid, Circuit *circuit);

// The node of level 0 that holds a cell, in the root grid's order of axes.
NodeId roots_column(const RootGrid *roots, const Store *store, const NodeId *grid, Vec3 at);
// For a wire cell, likewise.
Cell roots_cell(const RootGrid *roots, const Store *store, const NodeId *grid, Vec3 at);
// Makes it a head. Fails if the store is full.
bool roots_excite(const RootGrid *roots, Allocator *allocator, NodeId *grid, Vec3 at);
