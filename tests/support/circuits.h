// Circuits whose behaviour is known by reasoning, and random ones made of thin wire.
#pragma once

#include "reference.h"

// A ring of 2 * length + 2 cells in three rows from `corner`, with one electron. That is its
// period. The cell `corner` + 3,0,0 is a head at generation 1.
void add_ring(Grid *grid, Vec3 corner, int32_t length);

// Long wires that wander about and now and then touch, with electrons anywhere on them: of the
// wire, `electrons` in a thousand cells are heads and as many tails.
Grid random_wires(Vec3 size, Neighborhood neighborhood, int32_t wires, int32_t electrons);
// The grid must have wire.
Vec3 random_wire_cell(const Grid *grid);
