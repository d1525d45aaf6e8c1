// Takes the parts of a division out of a circuit, and puts their electrons back.
#pragma once

#include "circuit/bridges.h"

// A part's wire alone, with the other cell of each of its bridges as a dead end.
typedef struct {
    Box box;          // where it lies in the whole
    Circuit *circuit; // cropped to the box
} Part;

typedef ARRAY(Part) Parts;

// Free `parts` whatever the result.
bool circuit_split(const Circuit *circuit, const Network *network, const Division *division,
                   Parts *parts, Error *error);
void parts_free(Parts *parts);

// Adds the electrons of a part whose box starts at `corner`.
void circuit_join_electrons(Circuit *circuit, const Circuit *part, Vec3 corner);
