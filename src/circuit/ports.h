// A circuit's named wire cells.
#pragma once

#include "circuit/circuit.h"

const Port *ports_find(const Circuit *circuit, const char *name);
// Adds a port, or moves the one of that name. Off the wire, the error names the nearest wire cell.
bool ports_place(Circuit *circuit, const char *name, Vec3 at, Error *error);
// Where the ports are, in their order. The caller frees the array.
Vec3 *ports_positions(const Circuit *circuit);
// Forgets the ports whose cell is no longer wire.
void ports_drop_loose(Circuit *circuit);
