// The base of the recursion: a node of level 1, whose four columns are stepped cell by cell.
#pragma once

#include "circuit/geometry.h"
#include "engines/hashlife/kernel.h"
#include "engines/hashlife/store.h"

typedef struct {
    uint32_t z;
    bool has_electrons;
} LayerPlace;

// Room to work in. It holds the layers of one node that have wire, from the lowest.
typedef struct {
    const BlockKernel *kernel;
    Neighborhood neighborhood;
    BlockLayer *layers;
    LayerPlace *places;
    size_t count, capacity;
} Block;

bool block_reserve(Block *block, size_t layers, Error *error);
void block_free(Block *block);

// Starts to fetch the node's lowest tiles.
void block_prefetch(const Store *store, NodeId node);
// Queues the layers of the node's middle column after at most BLOCK_STEPS generations. The store
// needs room for a node and a tile for each.
void block_advance(Block *block, Allocator *allocator, NodeId node, uint32_t generations,
                   NodeId *column);
// Bit g - 1 says whether a cell of the middle column is a head after g generations.
uint32_t block_watch(Block *block, const Store *store, NodeId node, uint32_t generations, Vec3 at);
// The likely period of what is left of four columns' electrons when they are stepped alone; 0 if
// there is no short one.
uint32_t block_period(Block *block, const Store *store, NodeKey columns);
