// Divides the live wire of a network into parts: its separate pieces, and within those the two
// sides of each bridge. A bridge is a chain that is the only way between its ends.
#pragma once

#include "circuit/network.h"

enum {
    MOST_PARTS = 1024 // past that, no bridge is cut, and pieces share parts
};

#define NO_PART UINT32_MAX

// Two neighbouring cells of a chain, one in each part.
typedef struct {
    uint32_t parts[2];
    Vec3 cells[2];
} Bridge;

typedef struct {
    uint32_t parts;
    uint32_t *part_of; // by place in Network.cells; NO_PART in a piece with no electron
    ARRAY(Bridge) bridges;
} Division;

// The network must pin electrons, and have no chain of one cell. A bridge is cut only if that frees
// a loop, since a part with none is merely a wire. It stays whole if its first cell is a key of
// `uncut`, or if that is NULL. Free `division` whatever the result.
bool division_create(Division *division, const Circuit *circuit, const Network *network,
                     const Map *uncut, Error *error);
void division_free(Division *division);
