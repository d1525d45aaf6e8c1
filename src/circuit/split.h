// Takes a circuit apart into parts, and puts their electrons back.
#pragma once

#include "circuit/circuit.h"

enum {
    MOST_PARTS = 1024
};

typedef struct {
    Box box;          // where it lies in the whole
    Circuit *circuit; // its wire alone, cropped to the box
} Part;

typedef ARRAY(Part) Parts;

// `part_of` is by node of the wiring. A node whose part is not below `count` is left out. Free
// `parts` whatever the result.
bool circuit_split(const Circuit *circuit, const uint32_t *part_of, size_t count, Parts *parts,
                   Error *error);
// A part for each piece of wire that has an electron. Where there are more than MOST_PARTS, pieces
// share parts. Free `parts` whatever the result.
bool circuit_split_live(const Circuit *circuit, Parts *parts, Error *error);
void parts_free(Parts *parts);

// Replaces all the circuit's electrons by those of its parts.
void circuit_join_electrons(Circuit *circuit, const Parts *parts);
