#include "engines/hashlife/collect.h"

typedef struct {
    Store *store;
    uint32_t *new_tiles; // by tile: whether it is kept, and later its new number
    size_t nodes, tiles; // that are kept
} Collector;

static void mark(Collector *collector, NodeId id)
{
    while (id != EMPTY_NODE && !collector->store->nodes.items[id].marked) {
        Node *node = &collector->store->nodes.items[id];
        node->marked = true;
        collector->nodes++;
        if (node->level) {
            for (size_t i = 0; i < COUNT_OF(node->key.quarters); i++)
                mark(collector, node->key.quarters[i]);
            return;
        }
        collector->tiles += !collector->new_tiles[node->key.tile];
        collector->new_tiles[node->key.tile] = true;
        id = node->key.above;
    }
}

static bool has_room(const Collector *collector)
{
    return 2 * collector->nodes < collector->store->nodes.capacity &&
           2 * collector->tiles < collector->store->tiles.capacity;
}

// A small square recurs in many large ones, so it is worth the most.
static void mark_reused(Collector *collector)
{
    const Store *store = collector->store;
    for (uint32_t level = 1, highest = 1; level <= highest; level++) {
        for (NodeId id = (NodeId)store->nodes.count - 1; id > 0 && has_room(collector); id--) {
            const Node *node = &store->nodes.items[id];
            highest = MAX(highest, node->level);
            if (node->level == level && !node->unused && node->result != NO_NODE) {
                mark(collector, id);
                mark(collector, node->result);
            }
        }
    }
}

static void compact_tiles(const Collector *collector)
{
    Store *store = collector->store;
    uint32_t kept = 1;
    for (size_t id = 1; id < store->tiles.count; id++) {
        if (!collector->new_tiles[id])
            continue;
        collector->new_tiles[id] = kept;
        store->tiles.items[kept++] = store->tiles.items[id];
    }
    store->tiles.count = kept;
}

// A partial result is not worth keeping, so its field holds the node's new number for a while.
static void number_nodes(const Store *store)
{
    NodeId kept = 1;
    for (size_t id = 1; id < store->nodes.count; id++) {
        Node *node = &store->nodes.items[id];
        node->partial = node->marked ? kept++ : NO_NODE;
    }
}

static void renumber(const Store *store, NodeId *id)
{
    if (*id != NO_NODE)
        *id = (NodeId)store->nodes.items[*id].partial;
}

static void compact_nodes(const Collector *collector)
{
    Store *store = collector->store;
    for (size_t id = 1; id < store->nodes.count; id++) {
        Node *node = &store->nodes.items[id];
        if (!node->marked)
            continue;
        renumber(store, &node->result);
        for (size_t i = 0; i < COUNT_OF(node->key.quarters) && node->level; i++)
            renumber(store, &node->key.quarters[i]);
        if (!node->level) {
            renumber(store, &node->key.above);
            node->key.tile = collector->new_tiles[node->key.tile];
        }
    }
    size_t kept = 1;
    for (size_t id = 1; id < store->nodes.count; id++) {
        const Node node = store->nodes.items[id];
        if (node.marked)
            store->nodes.items[kept++] =
                (Node){node.key, .result = node.result, .level = node.level, .unused = true};
    }
    store->nodes.count = kept;
}

bool store_collect(Store *store, NodeId *roots, size_t count, bool keeps_results, Error *error)
{
    if (!store->nodes.items || !store->tiles.items)
        return true;
    Collector collector = {store, memory_try(store->tiles.count, sizeof(uint32_t), error)};
    if (!collector.new_tiles)
        return false;
    for (size_t i = 0; i < count; i++)
        mark(&collector, roots[i]);
    if (keeps_results)
        mark_reused(&collector);

    compact_tiles(&collector);
    number_nodes(store);
    for (size_t i = 0; i < count; i++)
        renumber(store, &roots[i]);
    compact_nodes(&collector);
    store_reindex(store);
    free(collector.new_tiles);
    return true;
}
