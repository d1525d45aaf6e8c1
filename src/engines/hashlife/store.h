// The quadtree of the hashlife engine, in which equal squares are stored once (hash consing).
//
// The tree divides the circuit's two longer axes. A node of level n is a square of 32 * 2^n cells,
// through the whole depth of the third axis, which is never divided: circuits are thin, and a flat
// one would otherwise pay for 35 sub-steps where 13 do. A node of level 0 is a column. It is a
// linked list of the layers that hold wire, each a tile of 32x32 cells.
//
// Nodes and tiles are numbered in the order in which they are made, and found through an index of
// their hashes. Things made together are so used together, which keeps them in cache.
//
// Several threads may search and add at once, with no lock. An item is written whole before one
// compare-and-swap puts its number in the index, and a thread that loses that race goes on to
// compare with the winner's item. Two threads that find a result find the same one. Only growth and
// collection need the store to themselves.
#pragma once

#include "base/array.h"
#include "engines/hashlife/index.h"
#include "engines/hashlife/tile.h"

typedef uint32_t NodeId;

#define EMPTY_NODE ((NodeId)0) // of any level
#define NO_NODE UINT32_MAX

// Quarters are numbered x + 2 * y.
typedef union {
    NodeId quarters[4];
    struct {
        uint32_t tile;
        NodeId above; // the rest of the column
        uint32_t z;
        uint32_t is_layer; // NO_NODE, which no quarter is
    };
    uint64_t words[2];
} NodeKey;

typedef struct {
    NodeKey key;
    // As `result`, but after fewer generations, the last time that was asked. Their number is the
    // upper half.
    uint64_t partial;
    // The middle of the square, half as wide, after at most as many generations as a quarter of its
    // side; see Store.block_steps. No signal from outside can reach it in that time, so this holds
    // wherever the square occurs.
    NodeId result;
    uint8_t level;
    bool unused; // its result has not been recalled since it was found, or since a collection
    bool marked;
} Node;

typedef struct {
    ARRAY(Node) nodes; // from 1
    ARRAY(Tile) tiles; // likewise
    HashIndex node_index, tile_index;
    uint32_t block_steps; // the generations of a result at level 1, which double at each level
    uint64_t most_bytes;
    Pool *pool; // for filling the indexes
} Store;

enum {
    NODES_AN_ALLOTMENT = 256,
    TILES_AN_ALLOTMENT = 32,
    MOST_KEYS_AT_ONCE = 80,
    MOST_QUEUED_LAYERS = 16,
};

typedef struct {
    Tile tile;
    uint64_t hash;
    uint32_t z;
    NodeId *column;
} QueuedLayer;

typedef struct {
    uint32_t next, end;
} Allotment;

// One thread's access to the store. It takes numbers an allotment at a time, since each change to
// the store's counts takes their cache line from every other core.
typedef struct {
    Store *store;
    Allotment nodes, tiles; // must be reset by a collection
    QueuedLayer queue[MOST_QUEUED_LAYERS];
    size_t queued;
} Allocator;

void store_free(Store *store);

static inline bool store_has_room(const Store *store, size_t nodes, size_t tiles)
{
    return SHARED_LOAD(store->nodes.count) + nodes + NODES_AN_ALLOTMENT < store->nodes.capacity &&
           SHARED_LOAD(store->tiles.count) + tiles + TILES_AN_ALLOTMENT < store->tiles.capacity;
}

// Makes room for so many more nodes and tiles, if the store may grow that far. It may then move.
bool store_reserve(Store *store, size_t nodes, size_t tiles);

// These find an item, or else add it. There must be room.
NodeId make_node(Allocator *allocator, NodeKey key, uint8_t level);
// Several at once, so that their cache misses overlap.
void make_nodes(Allocator *allocator, const NodeKey *keys, size_t count, uint8_t level,
                NodeId *ids);
// Puts a layer under the column `above`, unless the tile has no wire.
NodeId make_layer(Allocator *allocator, const Tile *tile, uint32_t z, NodeId above);
// Likewise, so that cache misses overlap with other work. `*column` is whole only after a flush,
// and the store needs room for the queued layers until then.
void queue_layer(Allocator *allocator, const Tile *tile, uint32_t z, NodeId *column);
void flush_layers(Allocator *allocator);

// After nodes or tiles have been renumbered.
void store_reindex(Store *store);

static inline const Tile *store_tile_of(const Store *store, NodeId layer)
{
    return &store->tiles.items[store->nodes.items[layer].key.tile];
}
