#include "engines/hashlife/evolve.h"

#include "os/clock.h"

enum {
    WORK_BETWEEN_CLOCKS = 256
};

_Static_assert(5 * GROUP_NODES <= MOST_KEYS_AT_ONCE, "a group's halves are made together");

bool evolver_has_room(Evolver *evolver)
{
    if (!store_has_room(evolver->allocator.store, evolver->spare_nodes, evolver->spare_tiles))
        evolver->halt = HALT_FULL;
    return evolver->halt == HALT_NONE;
}

void evolver_forget_numbers(Evolver *evolver)
{
    evolver->allocator.nodes = evolver->allocator.tiles = (Allotment){0};
    if (evolver->watch_cache)
        memset(evolver->watch_cache, 0, CACHE_ENTRIES * sizeof(CacheEntry));
}

// Nodes of one level, whose results are not known.
typedef struct {
    uint32_t level, generations;
    size_t count;
    NodeId nodes[GROUP_NODES], results[GROUP_NODES];
} Group;

// The square that is half of one and half of the next, along x or along y. A word of a key is a
// row.
static inline NodeKey straddle_x(NodeKey left, NodeKey right)
{
    return (NodeKey){.words = {left.words[0] >> 32 | right.words[0] << 32,
                               left.words[1] >> 32 | right.words[1] << 32}};
}

static inline NodeKey straddle_y(NodeKey first, NodeKey second)
{
    return (NodeKey){.words = {first.words[1], second.words[0]}};
}

// The five halves of a node that are not its quarters, in rows.
INLINE void find_inner_halves(const Node *nodes, NodeId id, NodeKey keys[5])
{
    const NodeId *quarters = nodes[id].key.quarters;
    const NodeKey a = nodes[quarters[0]].key, b = nodes[quarters[1]].key,
                  c = nodes[quarters[2]].key, d = nodes[quarters[3]].key;
    const NodeKey first = straddle_x(a, b), last = straddle_x(c, d);
    keys[0] = first;
    keys[1] = straddle_y(a, c);
    keys[2] = straddle_y(first, last);
    keys[3] = straddle_y(b, d);
    keys[4] = last;
}

// The four at the corners are a node's own quarters.
void evolve_halves(Allocator *allocator, const NodeId *ids, size_t count, uint32_t level,
                   NodeId *halves)
{
    NodeKey keys[5 * GROUP_NODES];
    size_t made = 0;
    do
        find_inner_halves(allocator->store->nodes.items, ids[made], keys + 5 * made);
    while (++made < count);
    NodeId found[5 * GROUP_NODES];
    make_nodes(allocator, keys, 5 * count, (uint8_t)(level - 1), found);
    for (size_t i = 0; i < count; i++) {
        const NodeId *corners = allocator->store->nodes.items[ids[i]].key.quarters;
        const NodeId *between = found + 5 * i;
        NodeId *nine = halves + 9 * i;
        nine[0] = corners[0];
        nine[1] = between[0];
        nine[2] = corners[1];
        memcpy(nine + 3, between + 1, 3 * sizeof *nine);
        nine[6] = corners[2];
        nine[7] = between[4];
        nine[8] = corners[3];
    }
}

static void count_work(Evolver *evolver, uint32_t level, uint64_t amount)
{
    Work *work = &evolver->work;
    if (level == 1)
        work->layers += amount;
    else
        work->nodes += amount;
    if ((work->layers + work->nodes) % WORK_BETWEEN_CLOCKS < amount &&
        clock_seconds() > evolver->deadline)
        evolver->halt = HALT_DEADLINE;
}

static void remember(Evolver *evolver, const Group *group, size_t member, uint64_t work)
{
    Node *node = &evolver->allocator.store->nodes.items[group->nodes[member]];
    if (group->generations == most_generations(evolver->allocator.store, group->level)) {
        SHARED_STORE(node->unused, true);
        SHARED_STORE(node->result, group->results[member]);
        count_work(evolver, group->level, work);
    } else if (group->generations) {
        SHARED_STORE(node->partial, (uint64_t)group->generations << 32 | group->results[member]);
    }
}

static bool advance_blocks(Evolver *evolver, Group *group)
{
    for (size_t i = 0; i < group->count; i++)
        block_prefetch(evolver->allocator.store, group->nodes[i]);
    size_t done = 0, layers[GROUP_NODES];
    for (; done < group->count && evolver_has_room(evolver); done++) {
        block_advance(&evolver->block, &evolver->allocator, group->nodes[done], group->generations,
                      &group->results[done]);
        layers[done] = evolver->block.count;
    }
    flush_layers(&evolver->allocator);
    for (size_t i = 0; i < done; i++)
        remember(evolver, group, i, layers[i]);
    return done == group->count;
}

// With no time to pass, a result is the node's middle.
static bool take_middles(Evolver *evolver, Group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        NodeKey halves[5];
        find_inner_halves(evolver->allocator.store->nodes.items, group->nodes[i], halves);
        group->results[i] = make_node(&evolver->allocator, halves[2], (uint8_t)(group->level - 1));
    }
    return true;
}

static bool advance_in_two_halves(Evolver *evolver, Group *group)
{
    const uint8_t below = (uint8_t)(group->level - 1);
    const uint32_t first =
        MIN(group->generations, most_generations(evolver->allocator.store, below));
    const size_t count = group->count;
    NodeId squares[9 * GROUP_NODES];
    evolve_halves(&evolver->allocator, group->nodes, count, group->level, squares);
    if (!evolve(evolver, squares, 9 * count, below, first))
        return false;
    if (!evolver_has_room(evolver))
        return false;

    NodeKey keys[4 * GROUP_NODES], *key = keys;
    for (const NodeId *nine = squares; nine < squares + 9 * count; nine += 9) {
        *key++ = square_at(nine, 3);
        *key++ = square_at(nine + 1, 3);
        *key++ = square_at(nine + 3, 3);
        *key++ = square_at(nine + 4, 3);
    }
    make_nodes(&evolver->allocator, keys, 4 * count, below, squares);
    if (!evolve(evolver, squares, 4 * count, below, group->generations - first))
        return false;
    if (!evolver_has_room(evolver))
        return false;

    for (size_t i = 0; i < count; i++)
        keys[i] = square_at(squares + 4 * i, 2);
    make_nodes(&evolver->allocator, keys, count, below, group->results);
    for (size_t i = 0; i < count; i++)
        remember(evolver, group, i, 1);
    return true;
}

static bool compute(Evolver *evolver, Group *group)
{
    if (!evolver_has_room(evolver))
        return false;
    if (group->level == 1)
        return advance_blocks(evolver, group);
    if (group->generations == 0)
        return take_middles(evolver, group);
    return advance_in_two_halves(evolver, group);
}

// Returns the node's place in the group. Unknown nodes are mostly new, and so have numbers close
// together. If two do share a hint, one of them may join twice, which only costs time.
static size_t join(Evolver *evolver, Group *group, NodeId id)
{
    uint8_t *hint = &evolver->place_hints[id % PLACE_HINTS];
    group->nodes[group->count] = id;
    const size_t likely = MIN(*hint, group->count);
    *hint = (uint8_t)(group->nodes[likely] == id ? likely : group->count);
    group->count += *hint == group->count;
    return *hint;
}

// Whether a result is known cannot be predicted, so the unknown ones are listed without a branch.
bool evolve(Evolver *evolver, NodeId *ids, size_t count, uint32_t level, uint32_t generations)
{
    Node *nodes = evolver->allocator.store->nodes.items;
    const uint32_t most = most_generations(evolver->allocator.store, level);
    NodeId unknown[9 * GROUP_NODES];
    uint8_t places[9 * GROUP_NODES], members[9 * GROUP_NODES];
    size_t unknowns = 0;
    for (size_t i = 0; i < count; i++) {
        unknown[unknowns] = ids[i];
        places[unknowns] = (uint8_t)i;
        ids[i] = evolve_recall(nodes, ids[i], generations, most);
        unknowns += ids[i] == NO_NODE;
    }
    for (size_t first = 0, end = 0; first < unknowns; first = end) {
        Group group;
        group.level = level;
        group.generations = generations;
        group.count = 0;
        for (; end < unknowns && group.count < GROUP_NODES; end++)
            members[end] = (uint8_t)join(evolver, &group, unknown[end]);
        if (!compute(evolver, &group))
            return false;
        for (size_t i = first; i < end; i++)
            ids[places[i]] = group.results[members[i]];
    }
    return true;
}
