#include "engines/hashlife/store.h"

#include "os/pages.h"

enum {
    NODE_BYTES = sizeof(Node) + INDEX_BYTES,
    // A collection also needs a new number for each.
    TILE_BYTES = sizeof(Tile) + INDEX_BYTES + sizeof(uint32_t),
    MOST_ITEMS = 1 << 30,
};

void store_free(Store *store)
{
    pages_free(store->nodes.items, store->nodes.capacity * sizeof(Node));
    pages_free(store->tiles.items, store->tiles.capacity * sizeof(Tile));
    index_free(&store->node_index);
    index_free(&store->tile_index);
}

// The two halves of the product of two words, folded. Every bit of both reaches every bit of it.
static inline uint64_t fold(uint64_t a, uint64_t b)
{
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(a ^ UINT64_C(0x9e3779b97f4a7c15)) * (b ^ UINT64_C(0xd6e8feb86659fd93));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Never 0.
static inline uint64_t hash_key(NodeKey key)
{
    return fold(key.words[0], key.words[1]) | 1;
}

static uint64_t hash_tile(const Tile *tile)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < TILE_SIDE; i += 2)
        sum = (sum << 7 | sum >> 57) + fold(tile->rows[i], tile->rows[i + 1]);
    return hash_key((NodeKey){.words = {sum, 0}});
}

static inline bool is_empty(NodeKey key)
{
    return !(key.words[0] | key.words[1]);
}

static inline bool same_key(NodeKey a, NodeKey b)
{
    return !((a.words[0] ^ b.words[0]) | (a.words[1] ^ b.words[1]));
}

static void hash_nodes(const void *items, size_t first, size_t count, uint64_t *hashes)
{
    const Node *nodes = (const Node *)items + first;
    for (size_t i = 0; i < count; i++)
        hashes[i] = is_empty(nodes[i].key) ? 0 : hash_key(nodes[i].key);
}

static void hash_tiles(const void *items, size_t first, size_t count, uint64_t *hashes)
{
    const Tile *tiles = (const Tile *)items + first;
    for (size_t i = 0; i < count; i++)
        hashes[i] = tile_has_wire(&tiles[i]) ? hash_tile(&tiles[i]) : 0;
}

void store_reindex(Store *store)
{
    index_fill(&store->node_index, store->nodes.items, store->nodes.count, hash_nodes, store->pool);
    index_fill(&store->tile_index, store->tiles.items, store->tiles.count, hash_tiles, store->pool);
}

// Twice as many if that leaves the other array room to grow too, but at least a useful step; or 0.
// A small array grows faster, since it wastes little, and each step copies it and fills its index.
static size_t larger_capacity(const Store *store, size_t capacity, size_t wanted, size_t item_bytes)
{
    const uint64_t used = store->nodes.capacity * NODE_BYTES + store->tiles.capacity * TILE_BYTES;
    const size_t affordable = (store->most_bytes - used) / item_bytes;
    const size_t least = MAX(wanted + 1, capacity + capacity / 8) - capacity;
    const size_t ample = capacity * item_bytes < HUGE_PAGE ? 7 * capacity : capacity;
    const size_t added = MAX(least, MIN(MAX(ample, 64), affordable / 2));
    return added <= affordable && capacity + added <= MOST_ITEMS ? capacity + added : 0;
}

typedef struct {
    size_t size, bytes; // of an item: alone, and with all that goes with it
    ItemHasher *hasher;
} ItemKind;

// Returns the items, which may have moved.
static void *enlarge(const Store *store, const ItemKind *kind, void *items, size_t count,
                     size_t *capacity, size_t wanted, HashIndex *index)
{
    if (wanted < *capacity)
        return items;
    const size_t larger = larger_capacity(store, *capacity, wanted, kind->bytes);
    if (!larger || !index_enlarge(index, larger))
        return items;
    index_fill(index, items, count, kind->hasher, store->pool);
    void *moved = pages_resize(items, *capacity * kind->size, larger * kind->size);
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

bool store_reserve(Store *store, size_t nodes, size_t tiles)
{
    static const ItemKind node = {sizeof(Node), NODE_BYTES, hash_nodes};
    static const ItemKind tile = {sizeof(Tile), TILE_BYTES, hash_tiles};
    store->nodes.count = MAX(store->nodes.count, 1);
    store->tiles.count = MAX(store->tiles.count, 1);
    store->nodes.items =
        enlarge(store, &node, store->nodes.items, store->nodes.count, &store->nodes.capacity,
                store->nodes.count + nodes + NODES_AN_ALLOTMENT, &store->node_index);
    store->tiles.items =
        enlarge(store, &tile, store->tiles.items, store->tiles.count, &store->tiles.capacity,
                store->tiles.count + tiles + TILES_AN_ALLOTMENT, &store->tile_index);
    return store_has_room(store, nodes, tiles);
}

// A collection and an index must pass over numbers that are never used, so they are cleared.
// NOLINTNEXTLINE(readability-non-const-parameter)
static Allotment take_allotment(void *items, size_t *count, uint32_t wanted, size_t item_bytes)
{
    const size_t first = __atomic_fetch_add(count, wanted, __ATOMIC_RELAXED);
    memset((char *)items + first * item_bytes, 0, wanted * item_bytes);
    return (Allotment){(uint32_t)first, (uint32_t)first + wanted};
}

// Returns 0 if the slot now has a new node, and otherwise what another thread has put there.
static inline uint32_t try_new_node(Allocator *allocator, uint32_t *slot, uint32_t tag, NodeKey key,
                                    uint8_t level)
{
    Store *store = allocator->store;
    if (allocator->nodes.next == allocator->nodes.end)
        allocator->nodes = take_allotment(store->nodes.items, &store->nodes.count,
                                          NODES_AN_ALLOTMENT, sizeof(Node));
    Node *node = &store->nodes.items[allocator->nodes.next];
    *node = (Node){key, .result = NO_NODE, .level = level};
    const uint32_t winner = index_claim(slot, tag | allocator->nodes.next);
    // The index is filled again from the nodes, and must not take in one that was never made.
    if (winner)
        *node = (Node){0};
    return winner;
}

INLINE NodeId find_node(Allocator *allocator, NodeKey key, uint8_t level)
{
    if (is_empty(key))
        return EMPTY_NODE;
    const Store *store = allocator->store;
    const HashIndex *index = &store->node_index;
    const uint64_t hash = hash_key(key);
    const uint32_t tag = index_tag(index, hash);
    for (uint32_t *slot = index_bucket(index, hash);; slot = index_next_slot(index, slot)) {
        uint32_t entry = SHARED_LOAD(*slot);
        if (!entry)
            entry = try_new_node(allocator, slot, tag, key, level);
        if (!entry)
            return allocator->nodes.next++;
        const NodeId id = index_match(index, entry, tag);
        if (id && same_key(store->nodes.items[id].key, key))
            return id;
    }
}

NodeId make_node(Allocator *allocator, NodeKey key, uint8_t level)
{
    return find_node(allocator, key, level);
}

// Each pass fetches what a later one will read. The first two have no branch that depends on it,
// since a wrong prediction would hold up the fetches behind it. Only new and displaced nodes take
// the long way. They take it while the others are arriving, and fetch their quarters, since a new
// node is about to be evolved.
void make_nodes(Allocator *allocator, const NodeKey *keys, size_t count, uint8_t level, NodeId *ids)
{
    const HashIndex index = allocator->store->node_index;
    const Node *nodes = allocator->store->nodes.items;
    IndexSearch searches[MOST_KEYS_AT_ONCE];
    uint8_t places[MOST_KEYS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        searches[i] = index_search(&index, hash_key(keys[i]));
    size_t unguessed = 0;
    for (size_t i = 0; i < count; i++) {
        ids[i] = index_guess(&index, searches[i]);
        places[unguessed] = (uint8_t)i;
        unguessed += (ids[i] == 0) > is_empty(keys[i]);
        __builtin_prefetch(&nodes[ids[i]]);
    }
    for (size_t i = 0; i < unguessed; i++)
        index_prepare_claim(searches[places[i]]);
    for (size_t i = 0; i < unguessed; i++) {
        const size_t at = places[i];
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; quarter++)
            __builtin_prefetch(&nodes[keys[at].quarters[quarter]]);
        ids[at] = find_node(allocator, keys[at], level);
    }
    for (size_t i = 0; i < count; i++)
        if (!same_key(nodes[ids[i]].key, keys[i]))
            ids[i] = make_node(allocator, keys[i], level);
}

// As try_new_node.
static uint32_t try_new_tile(Allocator *allocator, uint32_t *slot, uint32_t tag, const Tile *tile)
{
    Store *store = allocator->store;
    if (allocator->tiles.next == allocator->tiles.end)
        allocator->tiles = take_allotment(store->tiles.items, &store->tiles.count,
                                          TILES_AN_ALLOTMENT, sizeof(Tile));
    store->tiles.items[allocator->tiles.next] = *tile;
    const uint32_t winner = index_claim(slot, tag | allocator->tiles.next);
    if (winner)
        store->tiles.items[allocator->tiles.next] = (Tile){0};
    return winner;
}

static uint32_t find_tile(Allocator *allocator, const Tile *tile, uint64_t hash)
{
    const Store *store = allocator->store;
    const HashIndex *index = &store->tile_index;
    const uint32_t tag = index_tag(index, hash);
    for (uint32_t *slot = index_bucket(index, hash);; slot = index_next_slot(index, slot)) {
        uint32_t entry = SHARED_LOAD(*slot);
        if (!entry)
            entry = try_new_tile(allocator, slot, tag, tile);
        if (!entry)
            return allocator->tiles.next++;
        const uint32_t id = index_match(index, entry, tag);
        if (id && memcmp(&store->tiles.items[id], tile, sizeof *tile) == 0)
            return id;
    }
}

static NodeKey layer_key(uint32_t tile, uint32_t z, NodeId above)
{
    return (NodeKey){.tile = tile, .above = above, .z = z, .is_layer = NO_NODE};
}

NodeId make_layer(Allocator *allocator, const Tile *tile, uint32_t z, NodeId above)
{
    if (!tile_has_wire(tile))
        return above;
    return make_node(allocator, layer_key(find_tile(allocator, tile, hash_tile(tile)), z, above),
                     0);
}

static IndexSearch search_layer(const Store *store, const QueuedLayer *layer, uint32_t tile)
{
    return index_search(&store->node_index, hash_key(layer_key(tile, layer->z, *layer->column)));
}

// As in make_nodes, each pass fetches what a later one will read.
void flush_layers(Allocator *allocator)
{
    Store *store = allocator->store;
    const QueuedLayer *layers = allocator->queue;
    const size_t count = allocator->queued;
    IndexSearch likely_nodes[MOST_QUEUED_LAYERS];
    uint32_t tiles[MOST_QUEUED_LAYERS];
    for (size_t i = 0; i < count; i++) {
        const IndexSearch search = index_search(&store->tile_index, layers[i].hash);
        tiles[i] = index_guess(&store->tile_index, search);
        tile_prefetch(&store->tiles.items[tiles[i]]);
        if (!tiles[i])
            index_prepare_claim(search);
        likely_nodes[i] = search_layer(store, &layers[i], tiles[i]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&store->nodes.items[index_guess(&store->node_index, likely_nodes[i])]);
        const uint32_t likely_tile = tiles[i];
        tiles[i] = find_tile(allocator, &layers[i].tile, layers[i].hash);
        if (tiles[i] != likely_tile)
            index_prepare_claim(search_layer(store, &layers[i], tiles[i]));
    }
    for (size_t i = 0; i < count; i++)
        *layers[i].column =
            make_node(allocator, layer_key(tiles[i], layers[i].z, *layers[i].column), 0);
    allocator->queued = 0;
}

void queue_layer(Allocator *allocator, const Tile *tile, uint32_t z, NodeId *column)
{
    if (!tile_has_wire(tile))
        return;
    if (allocator->queued == MOST_QUEUED_LAYERS)
        flush_layers(allocator);
    QueuedLayer *layer = &allocator->queue[allocator->queued++];
    layer->tile = *tile;
    layer->hash = hash_tile(tile);
    layer->z = z;
    layer->column = column;
    __builtin_prefetch(index_bucket(&allocator->store->tile_index, layer->hash));
}
