#include "engines/hashlife/block.h"

#include "base/map.h"

void block_free(Block *block)
{
    free(block->layers);
    free(block->places);
    block->layers = NULL;
    block->places = NULL;
    block->capacity = 0;
}

bool block_reserve(Block *block, size_t layers, Error *error)
{
    if (layers <= block->capacity)
        return true;
    block_free(block);
    block->layers = aligned_alloc(_Alignof(BlockLayer), layers * sizeof(BlockLayer));
    block->places = memory_try(layers, sizeof(LayerPlace), error);
    if (!block->layers || !block->places)
        return fail_memory(error);
    block->capacity = layers;
    return true;
}

void block_prefetch(const Store *store, NodeId node)
{
    for (size_t i = 0; i < 4; i++)
        tile_prefetch(store_tile_of(store, store->nodes.items[node].key.quarters[i]));
}

// Merges the four columns, each of which is in the order of z.
static void assemble(Block *block, const Store *store, NodeKey columns)
{
    const Node *nodes = store->nodes.items;
    for (block->count = 0; columns.words[0] | columns.words[1]; block->count++) {
        uint32_t z = UINT32_MAX;
        for (size_t i = 0; i < 4; i++)
            if (columns.quarters[i])
                z = MIN(z, nodes[columns.quarters[i]].key.z);
        const Tile *quarters[4];
        for (size_t i = 0; i < 4; i++) {
            const NodeKey *layer = &nodes[columns.quarters[i]].key;
            // The empty node leads to the empty tile.
            quarters[i] = &store->tiles.items[layer->z == z ? layer->tile : 0];
            if (layer->z == z)
                columns.quarters[i] = layer->above;
        }
        block->places[block->count] =
            (LayerPlace){z, block->kernel->assemble(quarters, &block->layers[block->count])};
    }
}

// Layers with a gap between them cannot affect each other. Returns the end of the stack of adjacent
// ones that starts at `first`.
static size_t find_stack(const Block *block, size_t first, bool *has_electrons)
{
    size_t end = first;
    *has_electrons = false;
    do
        *has_electrons |= block->places[end++].has_electrons;
    while (end < block->count && block->places[end].z == block->places[end - 1].z + 1);
    return end;
}

static inline void step_stacks(Block *block, uint32_t generations)
{
    for (size_t first = 0, end; first < block->count && generations; first = end) {
        bool has_electrons;
        end = find_stack(block, first, &has_electrons);
        if (has_electrons)
            block->kernel->step(block->layers + first, end - first, block->neighborhood,
                                generations);
    }
}

void block_advance(Block *block, Allocator *allocator, NodeId node, uint32_t generations,
                   NodeId *column)
{
    assemble(block, allocator->store, allocator->store->nodes.items[node].key);
    step_stacks(block, generations);
    *column = EMPTY_NODE;
    for (size_t i = block->count; i > 0; i--) {
        Tile tile;
        block->kernel->take_middle(&block->layers[i - 1], &tile);
        queue_layer(allocator, &tile, block->places[i - 1].z, column);
    }
}

uint32_t block_watch(Block *block, const Store *store, NodeId node, uint32_t generations, Vec3 at)
{
    assemble(block, store, store->nodes.items[node].key);
    uint32_t firings = 0;
    for (size_t first = 0, end; first < block->count; first = end) {
        bool has_electrons;
        end = find_stack(block, first, &has_electrons);
        const uint32_t height = (uint32_t)at.z - block->places[first].z;
        for (uint32_t i = 0; i < generations && has_electrons && height < end - first; i++) {
            block->kernel->step(block->layers + first, end - first, block->neighborhood, 1);
            const uint64_t heads = block->layers[first + height].heads[block_row(at.y)];
            firings |= (uint32_t)(heads >> at.x & 1) << i;
        }
    }
    return firings;
}

static uint64_t fingerprint_heads(const Block *block)
{
    uint64_t sum = 0;
    for (size_t layer = 0; layer < block->count; layer++)
        for (size_t row = 0; row < BLOCK_SIDE; row++)
            sum += hash_mix(block->layers[layer].heads[row]) * (2 * (layer * BLOCK_SIDE + row) + 1);
    return sum;
}

uint32_t block_period(Block *block, const Store *store, NodeKey columns)
{
    enum {
        SETTLING = 2 * BLOCK_SIDE,
        LONGEST_PERIOD = BLOCK_SIDE
    };
    assemble(block, store, columns);
    step_stacks(block, SETTLING);
    const uint64_t settled = fingerprint_heads(block);
    for (uint32_t period = 1; period <= LONGEST_PERIOD; period++) {
        step_stacks(block, 1);
        if (fingerprint_heads(block) == settled)
            return period > 1 ? period : 0;
    }
    return 0;
}
