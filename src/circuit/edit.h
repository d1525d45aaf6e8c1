// Reading and changing the wire in a box. Walking, listing and cutting cost the box or the circuit,
// whichever is smaller.
#pragma once

#include "circuit/circuit.h"

// Walks the layers of the bricks that meet a box:
// `for (BoxWalk walk = box_walk(circuit, box); box_walk_next(&walk);)`.
typedef struct {
    Brick *brick;
    int32_t layer;
    uint64_t cells; // of that layer, which lie in the box

    const Circuit *circuit;
    Box box, places; // the second is counted in bricks
    size_t bricks_tried;
    int32_t last_layer;
} BoxWalk;

BoxWalk box_walk(const Circuit *circuit, Box box);
bool box_walk_next(BoxWalk *walk);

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
