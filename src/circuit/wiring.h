// The wire as a graph. Nodes are numbered in the order of circuit_next_wire.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    const Circuit *circuit; // its wire must not change
    uint32_t *first_node;   // of each layer of each brick
    uint32_t nodes;
} Wiring;

Wiring wiring_create(const Circuit *circuit);
void wiring_free(Wiring *wiring);

// The cell must be wire.
uint32_t wiring_node(const Wiring *wiring, Vec3 at);
uint32_t wiring_node_in(const Wiring *wiring, const Brick *brick, int32_t layer, int32_t bit);

typedef void WiringVisitor(void *context, uint32_t node, Vec3 at, const uint32_t *neighbors,
                           uint32_t count);

// Visits every node in order, with its neighbours under the circuit's neighbourhood.
void wiring_visit(const Wiring *wiring, WiringVisitor *visit, void *context);

typedef struct {
    uint64_t pieces;    // separate connected parts
    uint64_t end_count; // cells with at most one neighbour
    ARRAY(Vec3) ends;   // the first of them
} Topology;

// The caller frees `ends`.
Topology wiring_topology(const Circuit *circuit, size_t most_ends);
