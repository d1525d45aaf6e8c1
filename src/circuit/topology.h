// How the wire hangs together: its separate pieces, and its ends.
#pragma once

#include "circuit/wiring.h"

typedef struct {
    uint32_t pieces;
    uint32_t *piece_of; // by node; pieces are numbered in the order of their first nodes
    uint64_t end_count; // cells with at most one neighbour
    ARRAY(Vec3) ends;   // the first of them
} Topology;

// Free `topology` whatever the result.
bool topology_survey(Topology *topology, const Circuit *circuit, size_t most_ends, Error *error);
void topology_free(Topology *topology);
