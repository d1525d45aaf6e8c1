// Cropping, turning and mirroring a circuit, and pasting it into another.
#pragma once

#include "circuit/circuit.h"

// One of the 48 symmetries of a cube. Each new axis runs along an old one, perhaps backwards.
typedef struct {
    int32_t source[AXES];
    bool reversed[AXES];
} Orientation;

#define ORIENTATION_UNCHANGED ((Orientation){{AXIS_X, AXIS_Y, AXIS_Z}})

// A right-handed quarter turn, after what the orientation already does.
void orientation_turn(Orientation *orientation, int32_t axis);
void orientation_mirror(Orientation *orientation, int32_t axis);

// The cells, ports and signals in `box`, reoriented, with their low corner at 0,0,0; or NULL.
Circuit *circuit_transform(const Circuit *circuit, Box box, Orientation orientation, Error *error);
// Draws the wire and scenery of `part`, which must fit. Wire takes the circuit's own colours.
bool circuit_paste(Circuit *circuit, const Circuit *part, Vec3 at, Error *error);
