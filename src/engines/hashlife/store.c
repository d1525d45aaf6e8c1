#include "engines/hashlife/store.h"

#include "os/pages.h"

enum {
    INDEX_BYTES = 12, // for each item, so that an index is at most two thirds full
    NODE_BYTES = sizeof(Node) + INDEX_BYTES,
    // A collection also needs a new number for each.
    TILE_BYTES = sizeof(Tile) + INDEX_BYTES + sizeof(uint32_t),
    BUCKET_SLOTS = 4, // a search starts at a multiple of this, and mostly ends before the next
    MOST_ITEMS = 1 << 30,
};

static void index_free(const HashIndex *index)
{
    pages_free(index->slots, index->size * sizeof(uint64_t));
}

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

static inline uint32_t hash_key(NodeKey key)
{
    return (uint32_t)(fold(key.words[0], key.words[1]) * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

static uint32_t hash_tile(const Tile *tile)
{
    uint64_t words[sizeof *tile / sizeof(uint64_t)], sum = 0;
    memcpy(words, tile, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i += 2)
        sum = (sum << 7 | sum >> 57) + fold(words[i], words[i + 1]);
    return hash_key((NodeKey){.words = {sum, 0}});
}

static inline uint64_t *home_slot(const HashIndex *index, uint32_t hash)
{
    return &index->slots[(hash * (uint64_t)index->size >> 32) / BUCKET_SLOTS * BUCKET_SLOTS];
}

static inline uint64_t *next_slot(const HashIndex *index, uint64_t *slot)
{
    return slot + 1 == index->slots + index->size ? index->slots : slot + 1;
}

static void index_add(const HashIndex *index, uint64_t entry)
{
    uint64_t *slot = home_slot(index, (uint32_t)(entry >> 32));
    while (*slot)
        slot = next_slot(index, slot);
    *slot = entry;
}

void store_reindex(Store *store)
{
    memset(store->node_index.slots, 0, store->node_index.size * sizeof(uint64_t));
    memset(store->tile_index.slots, 0, store->tile_index.size * sizeof(uint64_t));
    for (size_t id = 1; id < store->nodes.count; id++)
        index_add(&store->node_index, (uint64_t)hash_key(store->nodes.items[id].key) << 32 | id);
    for (size_t id = 1; id < store->tiles.count; id++)
        index_add(&store->tile_index, (uint64_t)hash_tile(&store->tiles.items[id]) << 32 | id);
}

// Slots are in the order of their hashes, so both indexes are gone through from end to end.
static bool index_resize(HashIndex *index, size_t items)
{
    const size_t size = items * INDEX_BYTES / sizeof(uint64_t) / BUCKET_SLOTS * BUCKET_SLOTS;
    const HashIndex larger = {pages_resize(NULL, 0, size * sizeof(uint64_t)), size};
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < index->size; i++)
        if (index->slots[i])
            index_add(&larger, index->slots[i]);
    index_free(index);
    *index = larger;
    return true;
}

// Twice as many if that leaves the other array room to grow too, but at least a useful step; or 0.
static size_t larger_capacity(const Store *store, size_t capacity, size_t wanted, size_t item_bytes)
{
    const uint64_t used = store->nodes.capacity * NODE_BYTES + store->tiles.capacity * TILE_BYTES;
    const size_t affordable = (store->most_bytes - used) / item_bytes;
    const size_t least = MAX(wanted + 1, capacity + capacity / 8) - capacity;
    const size_t added = MAX(least, MIN(MAX(capacity, 64), affordable / 2));
    // The old index is freed only once the new one is full.
    const bool index_fits = used + (capacity + added) * INDEX_BYTES <= store->most_bytes;
    return added <= affordable && index_fits && capacity + added <= MOST_ITEMS ? capacity + added
                                                                               : 0;
}

// The index is enlarged first: while both exist, the array's new part is not yet in use.
static void *enlarge(const Store *store, void *items, size_t *capacity, size_t wanted, size_t size,
                     HashIndex *index)
{
    if (wanted < *capacity)
        return items;
    const size_t larger =
        larger_capacity(store, *capacity, wanted, size == sizeof(Node) ? NODE_BYTES : TILE_BYTES);
    void *moved = larger && index_resize(index, larger)
                      ? pages_resize(items, *capacity * size, larger * size)
                      : NULL;
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

bool store_reserve(Store *store, size_t nodes, size_t tiles)
{
    store->nodes.count = MAX(store->nodes.count, 1);
    store->tiles.count = MAX(store->tiles.count, 1);
    store->nodes.items =
        enlarge(store, store->nodes.items, &store->nodes.capacity,
                store->nodes.count + nodes + NODES_AN_ALLOTMENT, sizeof(Node), &store->node_index);
    store->tiles.items = enlarge(store, store->tiles.items, &store->tiles.capacity,
                                 store->tiles.count + tiles, sizeof(Tile), &store->tile_index);
    return store_has_room(store, nodes, tiles);
}

static inline uint64_t entry_of(uint32_t hash, uint32_t id)
{
    return (uint64_t)hash << 32 | id;
}

// Fills an empty slot and returns 0, or returns what another thread has just put there.
// NOLINTNEXTLINE(readability-non-const-parameter)
static inline uint64_t claim(uint64_t *slot, uint64_t entry)
{
    uint64_t found = 0;
    __atomic_compare_exchange_n(slot, &found, entry, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return found;
}

// Numbers that are never used must look like garbage to a collection, so they are cleared.
static void take_allotment(Maker *maker)
{
    Store *store = maker->store;
    maker->next =
        (NodeId)__atomic_fetch_add(&store->nodes.count, NODES_AN_ALLOTMENT, __ATOMIC_RELAXED);
    maker->end = maker->next + NODES_AN_ALLOTMENT;
    memset(&store->nodes.items[maker->next], 0, NODES_AN_ALLOTMENT * sizeof(Node));
}

static inline bool same_key(NodeKey a, NodeKey b)
{
    return !((a.words[0] ^ b.words[0]) | (a.words[1] ^ b.words[1]));
}

static inline NodeId find_node(Maker *maker, NodeKey key, uint32_t hash, uint8_t level)
{
    if (!(key.words[0] | key.words[1]))
        return EMPTY_NODE;
    const Store *store = maker->store;
    for (uint64_t *slot = home_slot(&store->node_index, hash);;
         slot = next_slot(&store->node_index, slot)) {
        uint64_t entry = SHARED_LOAD(*slot);
        if (!entry) {
            if (maker->next == maker->end)
                take_allotment(maker);
            store->nodes.items[maker->next] = (Node){key, .result = NO_NODE, .level = level};
            entry = claim(slot, entry_of(hash, maker->next));
            if (!entry)
                return maker->next++;
        }
        if (entry >> 32 == hash && same_key(store->nodes.items[(NodeId)entry].key, key))
            return (NodeId)entry;
    }
}

NodeId make_node(Maker *maker, NodeKey key, uint8_t level)
{
    return find_node(maker, key, hash_key(key), level);
}

// The number in the bucket that has this hash, or else 0.
static inline NodeId guess_number(const uint64_t *bucket, uint32_t hash)
{
    uint64_t least = UINT64_MAX;
#pragma GCC unroll 4
    for (size_t i = 0; i < BUCKET_SLOTS; i++) {
        const uint64_t difference = SHARED_LOAD(bucket[i]) ^ entry_of(hash, 0);
        least = MIN(least, difference);
    }
    return (NodeId)least & -(NodeId)(least >> 32 == 0);
}

// Each pass fetches what the next will read. They have no branch that depends on it, since a wrong
// prediction would hold up the fetches behind it. Only new and displaced nodes take the long way.
void make_nodes(Maker *maker, const NodeKey *keys, size_t count, uint8_t level, NodeId *ids)
{
    const HashIndex index = maker->store->node_index;
    const Node *nodes = maker->store->nodes.items;
    uint32_t hashes[MOST_KEYS_AT_ONCE];
    uint8_t missed[MOST_KEYS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_key(keys[i]);
        __builtin_prefetch(home_slot(&index, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = guess_number(home_slot(&index, hashes[i]), hashes[i]);
        __builtin_prefetch(&nodes[ids[i]]);
    }
    size_t misses = 0;
    for (size_t i = 0; i < count; i++) {
        missed[misses] = (uint8_t)i;
        misses += !same_key(nodes[ids[i]].key, keys[i]);
    }
    for (size_t i = 0; i < misses; i++)
        ids[missed[i]] = find_node(maker, keys[missed[i]], hashes[missed[i]], level);
}

static uint32_t find_tile(Store *store, const Tile *tile)
{
    const uint32_t hash = hash_tile(tile);
    uint32_t id = 0;
    for (uint64_t *slot = home_slot(&store->tile_index, hash);;
         slot = next_slot(&store->tile_index, slot)) {
        uint64_t entry = SHARED_LOAD(*slot);
        if (!entry) {
            id = id ? id : (uint32_t)__atomic_fetch_add(&store->tiles.count, 1, __ATOMIC_RELAXED);
            store->tiles.items[id] = *tile;
            entry = claim(slot, entry_of(hash, id));
            if (!entry)
                return id;
        }
        if (entry >> 32 == hash &&
            memcmp(&store->tiles.items[(uint32_t)entry], tile, sizeof *tile) == 0)
            return (uint32_t)entry;
    }
}

NodeId make_layer(Maker *maker, const Tile *tile, uint32_t z, NodeId above)
{
    uint32_t wire = 0;
    for (size_t row = 0; row < TILE_SIDE; row++)
        wire |= tile->wire[row];
    if (!wire)
        return above;
    return make_node(
        maker,
        (NodeKey){
            .tile = find_tile(maker->store, tile), .above = above, .z = z, .is_layer = NO_NODE},
        0);
}
