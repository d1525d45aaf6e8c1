// The plain stepper that defines the rule: one byte a cell, one cell at a time, nothing shared
// with the engines.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    Vec3 size;
    Neighborhood neighborhood;
    uint8_t *cells;
} Grid;

Grid grid_create(Vec3 size, Neighborhood neighborhood);
Grid grid_copy(const Grid *grid);
void grid_free(Grid *grid);
Cell grid_get(const Grid *grid, Vec3 at);
void grid_set(Grid *grid, Vec3 at, Cell cell);
Vec3 grid_position(const Grid *grid, uint64_t index);
bool grid_equal(const Grid *a, const Grid *b);
void grid_step(Grid *grid, uint64_t generations);

Circuit *grid_to_circuit(const Grid *grid);

// The same stepper for a grid that is mostly empty: it visits only the wire.
typedef struct {
    Grid grid;
    uint8_t *heads_around; // by cell, within a step
    ARRAY(uint64_t) wire;  // places in the grid's cells
} SparseGrid;

SparseGrid sparse_from_circuit(const Circuit *circuit);
uint8_t *sparse_cell(const SparseGrid *sparse, Vec3 at);
void sparse_step(SparseGrid *sparse);
void sparse_free(SparseGrid *sparse);
