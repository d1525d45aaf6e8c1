// The wire as a graph: a node for each wire cell, and an edge between neighbours. Nodes are
// numbered in the order of circuit_next_wire, so a node's number follows from its brick and needs
// no table of cells.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    const Circuit *circuit; // its wire must not change
    uint32_t *first_node;   // of each layer of each brick
    uint32_t nodes;

    // Only after wiring_connect.
    uint32_t *first_edge; // of each node, and one past the last
    ARRAY(uint32_t) edges;
} Wiring;

// Numbers the nodes. Free `wiring` whatever the result.
bool wiring_create(Wiring *wiring, const Circuit *circuit, Error *error);
void wiring_free(Wiring *wiring);

// The cell must be wire.
uint32_t wiring_node(const Wiring *wiring, Vec3 at);
Vec3 wiring_position(const Wiring *wiring, uint32_t node);
uint32_t wiring_node_in(const Wiring *wiring, const Brick *brick, int32_t layer, int32_t bit);

// Returning false ends the visit.
typedef bool WiringVisitor(void *context, uint32_t node, Vec3 at, const uint32_t *neighbors,
                           uint32_t count);

// Visits every node in order, with its neighbours under the circuit's neighbourhood. One pass over
// the edges needs no memory for them.
bool wiring_visit(const Wiring *wiring, WiringVisitor *visit, void *context);
// Stores the edges, for callers that follow them.
bool wiring_connect(Wiring *wiring, Error *error);

// About what share of the wire does not have exactly two neighbours. It looks at only a few cells.
double wiring_sample_junctions(const Circuit *circuit);

static inline uint32_t wiring_degree(const Wiring *wiring, uint32_t node)
{
    return wiring->first_edge[node + 1] - wiring->first_edge[node];
}

static inline const uint32_t *wiring_neighbors(const Wiring *wiring, uint32_t node)
{
    return wiring->edges.items + wiring->first_edge[node];
}
