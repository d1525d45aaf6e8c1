// Puts a schematic's components, and the wire between them, into one circuit.
#pragma once

#include "synth/design/route.h"

// Fails if parts that the design places itself touch, or if their neighbourhoods do not suit.
bool assemble_check_parts(const Schematic *schematic, Error *error);
// Moves everything so that no coordinate is negative. A design that gives coordinates keeps them if
// it can; any other starts at 0,0,0. Sets the size that the circuit needs.
bool assemble_settle(Schematic *schematic, Wires *wires, Vec3 *size, Error *error);
// The components alone, with the design's ports first and then the parts'; or NULL.
Circuit *assemble_components(const Schematic *schematic, Vec3 size, Error *error);
bool assemble_wires(const Wires *wires, Circuit *circuit, Error *error);
