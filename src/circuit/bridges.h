// Divides a circuit at its bridges: stretches of plain wire that are the only way between two
// parts.
#pragma once

#include "circuit/circuit.h"

// Two neighbouring conductors of plain wire, one in each part.
typedef struct {
    uint32_t parts[2];
    Vec3 cells[2];
} Bridge;

typedef struct {
    uint32_t parts;
    uint32_t *part_of; // by node of the wiring
    ARRAY(Bridge) bridges;
} Division;

// Each part below a bridge gets a loop of its own, since a part with none would only be a wire. No
// bridge is taken whose first cell is a key of `excluded`. Free `division` whatever the result.
bool division_create(Division *division, const Circuit *circuit, const Map *excluded, Error *error);
void division_free(Division *division);
