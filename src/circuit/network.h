// The wire as junctions and chains.
//
// A cell with exactly two neighbours only passes electrons on. A run of such cells is a chain, and
// every other cell is a junction. A ring of plain wire that touches nothing is a chain with no
// ends.
//
//     J--c--c--c--J--c--c--J        J junction, c cell of a chain
//                 |
//                 J
#pragma once

#include "circuit/edit.h"

// Where a cell is in the circuit's bricks: brick * 512 + layer * 64 + bit.
typedef uint32_t Location;

static inline Cell location_cell(const Circuit *circuit, Location location)
{
    return brick_cell(&circuit->bricks.items[location >> 9], (int32_t)(location >> 6 & 7),
                      (int32_t)(location & 63));
}

static inline Vec3 location_position(const Circuit *circuit, Location location)
{
    return brick_position(&circuit->bricks.items[location >> 9], (int32_t)(location >> 6 & 7),
                          (int32_t)(location & 63));
}

static inline void location_add_electron(const Circuit *circuit, Location location, Cell cell)
{
    brick_add_electrons(&circuit->bricks.items[location >> 9], (int32_t)(location >> 6 & 7),
                        UINT64_C(1) << (location & 63), cell);
}

// Which plain wire is to be junctions all the same.
typedef struct {
    const Vec3 *pinned; // these cells, which need not be wire
    size_t pinned_count;
    bool pins_electrons;
    uint32_t shortest; // the cells of any shorter chain
    uint32_t longest;  // unless 0, enough cells to divide any longer chain that has ends
} NetworkOptions;

typedef struct {
    uint32_t first, length; // in Network.cells
    uint32_t ends[2];       // the junctions before its first cell and after its last
    bool is_loop;           // and has no ends
} Chain;

#define NO_JUNCTION UINT32_MAX

// An edge leads to a node. The nodes are the junctions, and after them two entrances for each
// chain: node `junctions + 2 * chain` is the chain's first cell, and the next node is its last.
typedef struct {
    uint32_t junctions;
    uint32_t *first_edge; // of each junction, and one past the last
    uint32_t *edges;
    ARRAY(Chain) chains;
    Location *cells;            // those of the chains, and then the junctions
    uint32_t chain_cell_count;  // how many are in chains
    uint32_t *pinned_junctions; // by pinned cell; NO_JUNCTION off the wire
} Network;

// Free `network` whatever the result.
bool network_create(Network *network, const Circuit *circuit, const NetworkOptions *options,
                    Error *error);
void network_free(Network *network);

static inline Location network_junction(const Network *network, uint32_t junction)
{
    return network->cells[network->chain_cell_count + junction];
}

// Of the chain that begins at a node, the place in `cells` of the one so far from that end.
static inline uint32_t network_cell_along(const Network *network, uint32_t node, uint32_t distance)
{
    const uint32_t entrance = node - network->junctions;
    const Chain *chain = &network->chains.items[entrance / 2];
    return chain->first + (entrance % 2 ? chain->length - 1 - distance : distance);
}
