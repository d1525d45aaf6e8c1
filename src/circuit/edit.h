// Cutting and laying wire. An edit costs the box or the circuit, whichever is smaller.
#pragma once

#include "circuit/circuit.h"

typedef enum {
    EDIT_CUT,  // empties the wire in a box, which must hold some
    EDIT_WIRE, // turns the empty cells of a box inside the circuit into conductors
} Edit;

// An edit that is refused changes nothing, unless memory ran out halfway.
bool circuit_edit(Circuit *circuit, Edit edit, Box box, Error *error);
