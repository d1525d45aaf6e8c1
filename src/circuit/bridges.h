// Divides the live wire of a network into partitions: its separate pieces, and within those the two
// sides of each bridge. A bridge is a chain that is the only way between its ends.
#pragma once

#include "circuit/network.h"

enum {
    MOST_PARTITIONS = 1024 // past that, no bridge is cut, and pieces share partitions
};

#define NO_PARTITION UINT32_MAX

// Two neighbouring cells of a chain, one in each partition.
typedef struct {
    uint32_t partitions[2];
    Vec3 cells[2];
} Bridge;

typedef struct {
    uint32_t partitions;
    uint32_t *partition_of; // by place in Network.cells; NO_PARTITION in a piece with no electron
    ARRAY(Bridge) bridges;
} Division;

// The network must pin electrons, and have no chain of one cell. A bridge is cut only if that frees
// a loop, since a partition with none is merely a wire. It stays whole if its first cell is a key
// of `uncut`, or if that is NULL. Free `division` whatever the result.
bool division_create(Division *division, const Circuit *circuit, const Network *network,
                     const Map *uncut, Error *error);
void division_free(Division *division);
