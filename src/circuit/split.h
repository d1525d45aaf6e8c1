// Takes the partitions of a division out of a circuit, and puts their electrons back.
#pragma once

#include "circuit/bridges.h"

// A partition's wire alone, with the other cell of each of its bridges as a dead end.
typedef struct {
    Box box;          // where it lies in the whole
    Circuit *circuit; // cropped to the box
} Subcircuit;

typedef ARRAY(Subcircuit) Subcircuits;

// Free `subcircuits` whatever the result.
bool circuit_split(const Circuit *circuit, const Network *network, const Division *division,
                   Subcircuits *subcircuits, Error *error);
void subcircuits_free(Subcircuits *subcircuits);

// Adds the electrons of a partition whose box starts at `corner`.
void circuit_join_electrons(Circuit *circuit, const Circuit *subcircuit, Vec3 corner);
