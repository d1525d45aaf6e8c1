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
//
// Nearly all the time goes on cache misses in the store. A square's own are a chain, each of which
// waits for the last, but those of different squares can overlap. So the recursion goes breadth
// first: it takes a group of squares through each of those steps together.
#pragma once

#include "engines/engine.h"
#include "engines/hashlife/block.h"

enum {
    CACHE_ENTRIES = 1 << 14,
    PLACE_HINTS = 256,
    GROUP_NODES = 16,                                   // that go through the recursion together
    SPARE_NODES = 5 * GROUP_NODES + NODES_AN_ALLOTMENT, // for each thread, beside a column's
    SPARE_TILES = MOST_QUEUED_LAYERS + TILES_AN_ALLOTMENT,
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
} CacheEntry;

typedef struct {
    uint64_t layers; // of blocks, stepped cell by cell
    uint64_t nodes;  // above those, put together from other results
} Work;

// One for each thread.
typedef struct {
    _Alignas(64) Allocator allocator;
    Block block;
    size_t spare_nodes, spare_tiles; // that one step of the recursion makes on all threads
    double deadline;
    Work work;
    // Once it is set, every call returns at once. What has been finished stays in the store, so the
    // same question is soon back where it was.
    Halt halt;
    uint8_t place_hints[PLACE_HINTS]; // where a node with these low bits last joined a group
    CacheEntry *watch_cache;          // a cache; NULL until a probe is watched
} Evolver;

static inline int32_t side_of_level(uint32_t level)
{
    return TILE_SIDE << level;
}

static inline uint32_t most_generations(const Store *store, uint32_t level)
{
    return store->block_steps << (level - 1);
}

// The square of two by two that starts at `corner`, in rows of `width`.
static inline NodeKey square_at(const NodeId *corner, size_t width)
{
    NodeKey key;
    memcpy(key.quarters, corner, 2 * sizeof *corner);
    memcpy(key.quarters + 2, corner + width, 2 * sizeof *corner);
    return key;
}

// A node's middle after so many generations, out of the `most` of its level; or NO_NODE if that is
// not known.
static inline NodeId evolve_recall(Node *nodes, NodeId id, uint32_t generations, uint32_t most)
{
    Node *node = &nodes[id];
    if (generations == most) {
        // A needless write would take the line from the other cores' caches.
        if (SHARED_LOAD(node->unused))
            SHARED_STORE(node->unused, false);
        return SHARED_LOAD(node->result);
    }
    const uint64_t partial = SHARED_LOAD(node->partial);
    if (id == EMPTY_NODE || (generations && generations == partial >> 32))
        return (NodeId)partial;
    return NO_NODE;
}

// Sets `halt` if there is no room for what one step of the recursion makes. Returns whether to go
// on.
bool evolver_has_room(Evolver *evolver);
// For a collection, which gives the nodes other numbers.
void evolver_forget_numbers(Evolver *evolver);
// Gives the nine halves of each of 1 to GROUP_NODES nodes, in rows.
void evolve_halves(Allocator *allocator, const NodeId *ids, size_t count, uint32_t level,
                   NodeId *halves);
// Replaces each node by its middle after at most most_generations. There may be nine for
// each of GROUP_NODES. If it fails, `halt` says why, and the nodes are spoiled. It may also succeed
// with `halt` set.
bool evolve(Evolver *evolver, NodeId *ids, size_t count, uint32_t level, uint32_t generations);
