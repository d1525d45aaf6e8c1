// Reading and changing the wire in a box. Listing and cutting cost the box or the circuit,
// whichever is smaller.
#pragma once

#include "circuit/circuit.h"

typedef ARRAY(Vec3) Cells;

// Appends the cells, in no particular order.
bool circuit_list_wire(const Circuit *circuit, Box box, Cells *cells, Error *error);

typedef enum {
    EDIT_CUT,  // empties the wire in a box, which must hold some
    EDIT_WIRE, // turns the empty cells of a box inside the circuit into conductors
} Edit;

// For a box inside the circuit, with a byte a cell, ordered [z][y][x]. Scenery stays, except where
// wire is written over it.
void circuit_read(const Circuit *circuit, Box box, uint8_t *cells);
bool circuit_write(Circuit *circuit, Box box, const uint8_t *cells, Error *error);

// An edit that is refused changes nothing, unless memory ran out halfway.
bool circuit_edit(Circuit *circuit, Edit edit, Box box, Error *error);
