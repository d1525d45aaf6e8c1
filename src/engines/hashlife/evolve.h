// Gosper's recursion, with its results remembered in the nodes.
//
// A square is four by four smaller ones. Its nine overlapping halves are advanced by half the time,
// which gives three by three results. Those make four overlapping halves again, whose results,
// after the other half of the time, are the quarters of the square's own:
//
//     . . . .
//     . . . .         a b c          p q
//     . . . .   ->    d e f    ->    r s         p comes from a b d e, q from b c e f, ...
//     . . . .         g h i
#pragma once

#include "engines/engine.h"
#include "engines/hashlife/block.h"

enum {
    MOST_LEVELS = 17,
    SPARE_NODES = 8 * MOST_LEVELS + NODES_AN_ALLOTMENT, // for each thread, beside a column's
};

typedef enum {
    HALT_NONE,
    HALT_DEADLINE,
    HALT_FULL,
} Halt;

// What has been found out about a probe's cell in a node.
typedef struct {
    NodeId node;
    uint32_t generations;
    uint64_t cell;
    uint32_t firings; // as block_watch gives them; above level 1, only 0 is kept
} Sighting;

// One for each thread.
typedef struct {
    _Alignas(64) Maker maker;
    Block block;
    size_t spare_nodes, spare_tiles; // that the unfinished calls of all threads may still make
    bool backwards;                  // so that two threads in one square start at opposite corners
    double deadline;
    uint64_t work; // nodes and layers that have been computed
    // Once it is set, every call returns at once. What has been finished stays in the store, so the
    // same question is soon back where it was.
    Halt halt;
    Sighting *sightings; // a cache; NULL until a probe is watched
} Evolver;

static inline int32_t side_of_level(uint32_t level)
{
    return TILE_SIDE << level;
}

static inline uint32_t most_generations(uint32_t level)
{
    return (uint32_t)side_of_level(level) / 4;
}

// Sets `halt` if there is no room for what one call makes.
bool evolver_has_room(Evolver *evolver);
// The middle of a node after at most most_generations(level); NO_NODE if it halts.
NodeId evolve(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations);

typedef struct {
    uint32_t number;
    Vec3 at;        // from the node's corner, and within its middle
    uint64_t start; // generations into the batch
} Probe;

bool evolver_prepare_to_watch(Evolver *evolver, Error *error);
// For a collection, which gives the nodes other numbers.
void evolver_forget_numbers(Evolver *evolver);
// Adds the probe's firings over those generations to the batch. It follows only the one square at
// each level that holds the probe, so it needs no more than the results that `evolve` has left.
void evolve_watch(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations, Probe probe,
                  Batch *batch);
