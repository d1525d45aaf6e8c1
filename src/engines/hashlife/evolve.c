#include "engines/hashlife/evolve.h"

#include "os/clock.h"

enum {
    WORK_BETWEEN_CLOCKS = 256,
    SIGHTINGS = 1 << 14,
};

bool evolver_has_room(Evolver *evolver)
{
    if (!store_has_room(evolver->maker.store, evolver->spare_nodes, evolver->spare_tiles))
        evolver->halt = HALT_FULL;
    return evolver->halt == HALT_NONE;
}

// The square of two by two that starts at `corner`, in rows of `width`.
static inline NodeKey square_at(const NodeId *corner, size_t width)
{
    return (NodeKey){{corner[0], corner[1], corner[width], corner[width + 1]}};
}

static inline void find_sixteenths(const Store *store, NodeKey node, NodeId sixteenths[16])
{
    for (size_t i = 0; i < 4; i++) {
        const NodeId *quarters = store->nodes.items[node.quarters[i]].key.quarters;
        NodeId *corner = sixteenths + i / 2 * 8 + i % 2 * 2;
        corner[0] = quarters[0];
        corner[1] = quarters[1];
        corner[4] = quarters[2];
        corner[5] = quarters[3];
    }
}

// The four at the corners are the node's own quarters.
static inline void find_halves(Maker *maker, NodeId node, uint32_t level, NodeId halves[9])
{
    const NodeKey key = maker->store->nodes.items[node].key;
    NodeId parts[16], found[5];
    find_sixteenths(maker->store, key, parts);
    const NodeKey keys[] = {square_at(parts + 1, 4), square_at(parts + 4, 4),
                            square_at(parts + 5, 4), square_at(parts + 6, 4),
                            square_at(parts + 9, 4)};
    make_nodes(maker, keys, COUNT_OF(keys), (uint8_t)(level - 1), found);
    const NodeId all[] = {key.quarters[0], found[0], key.quarters[1], found[1], found[2], found[3],
                          key.quarters[2], found[4], key.quarters[3]};
    memcpy(halves, all, sizeof all);
}

static NodeId compute(Evolver *evolver, NodeId id, uint32_t level, uint32_t generations);

// Most calls end here.
static inline NodeId recall_or_compute(Evolver *evolver, NodeId id, uint32_t level,
                                       uint32_t generations)
{
    Node *node = &evolver->maker.store->nodes.items[id];
    const NodeId result = SHARED_LOAD(node->result);
    if (generations == most_generations(level) && result != NO_NODE) {
        // A needless write would take the line from the other cores' caches.
        if (!SHARED_LOAD(node->reused))
            SHARED_STORE(node->reused, true);
        return result;
    }
    const uint64_t partial = SHARED_LOAD(node->partial);
    if (id == EMPTY_NODE || (generations && generations == partial >> 32))
        return (NodeId)partial;
    return compute(evolver, id, level, generations);
}

static inline void advance_each(Evolver *evolver, NodeId *nodes, size_t count, uint32_t level,
                                uint32_t generations)
{
    for (size_t turn = 0; turn < count; turn++) {
        NodeId *node = &nodes[evolver->backwards ? count - 1 - turn : turn];
        *node = recall_or_compute(evolver, *node, level, generations);
    }
}

static NodeId advance_in_two_stages(Evolver *evolver, NodeId node, uint32_t level,
                                    uint32_t generations)
{
    const uint32_t first = MIN(generations, most_generations(level - 1));
    NodeId nine[9];
    find_halves(&evolver->maker, node, level, nine);
    advance_each(evolver, nine, COUNT_OF(nine), level - 1, first);
    if (evolver->halt)
        return NO_NODE;

    const NodeKey keys[] = {square_at(nine, 3), square_at(nine + 1, 3), square_at(nine + 3, 3),
                            square_at(nine + 4, 3)};
    NodeKey four;
    make_nodes(&evolver->maker, keys, COUNT_OF(keys), (uint8_t)(level - 1), four.quarters);
    advance_each(evolver, four.quarters, COUNT_OF(four.quarters), level - 1, generations - first);
    if (evolver->halt)
        return NO_NODE;
    return make_node(&evolver->maker, four, (uint8_t)(level - 1));
}

static NodeId middle_of(Maker *maker, NodeId node, uint32_t level)
{
    NodeId parts[16];
    find_sixteenths(maker->store, maker->store->nodes.items[node].key, parts);
    return make_node(maker, square_at(parts + 5, 4), (uint8_t)(level - 1));
}

static void count_work(Evolver *evolver, uint64_t work)
{
    evolver->work += work;
    if (evolver->work % WORK_BETWEEN_CLOCKS < work && clock_seconds() > evolver->deadline)
        evolver->halt = HALT_DEADLINE;
}

static NodeId compute(Evolver *evolver, NodeId id, uint32_t level, uint32_t generations)
{
    if (!evolver_has_room(evolver))
        return NO_NODE;
    NodeId result;
    if (level == 1)
        result = block_advance(&evolver->block, &evolver->maker, id, generations);
    else if (generations == 0)
        result = middle_of(&evolver->maker, id, level);
    else
        result = advance_in_two_stages(evolver, id, level, generations);
    if (result == NO_NODE || generations == 0)
        return result;

    Node *node = &evolver->maker.store->nodes.items[id];
    if (generations == most_generations(level)) {
        SHARED_STORE(node->result, result);
        count_work(evolver, level == 1 ? evolver->block.count : 1);
    } else {
        SHARED_STORE(node->partial, (uint64_t)generations << 32 | result);
    }
    return result;
}

NodeId evolve(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations)
{
    const NodeId result = recall_or_compute(evolver, node, level, generations);
    return evolver->halt ? NO_NODE : result;
}

bool evolver_prepare_to_watch(Evolver *evolver, Error *error)
{
    if (!evolver->sightings)
        evolver->sightings = memory_try(SIGHTINGS, sizeof(Sighting), error);
    return evolver->sightings != NULL;
}

void evolver_forget_numbers(Evolver *evolver)
{
    evolver->maker.next = evolver->maker.end = 0;
    if (evolver->sightings)
        memset(evolver->sightings, 0, SIGHTINGS * sizeof(Sighting));
}

static Probe seen_from(Probe probe, int32_t x, int32_t y, uint32_t later)
{
    probe.at.x -= x;
    probe.at.y -= y;
    probe.start += later;
    return probe;
}

static void watch_two_stages(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations,
                             Probe probe, Batch *batch)
{
    const uint32_t first = MIN(generations, most_generations(level - 1));
    const int32_t quarter = side_of_level(level) / 4, eighth = quarter / 2;
    NodeId nine[9];
    find_halves(&evolver->maker, node, level, nine);
    int32_t column = (probe.at.x - eighth) / quarter, row = (probe.at.y - eighth) / quarter;
    evolve_watch(evolver, nine[row * 3 + column], level - 1, first,
                 seen_from(probe, column * quarter, row * quarter, 0), batch);
    if (first == generations)
        return;

    column = probe.at.x / quarter - 1;
    row = probe.at.y / quarter - 1;
    NodeKey half = square_at(nine + row * 3 + column, 3);
    advance_each(evolver, half.quarters, COUNT_OF(half.quarters), level - 1, first);
    if (evolver_has_room(evolver))
        evolve_watch(evolver, make_node(&evolver->maker, half, (uint8_t)(level - 1)), level - 1,
                     generations - first,
                     seen_from(probe, eighth + column * quarter, eighth + row * quarter, first),
                     batch);
}

void evolve_watch(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations, Probe probe,
                  Batch *batch)
{
    if (node == EMPTY_NODE || !generations || !evolver_has_room(evolver))
        return;
    Sighting now = {node, generations, vec3_key(probe.at)};
    Sighting *known = &evolver->sightings[hash_mix(hash_mix(now.cell) + node) % SIGHTINGS];
    if (known->node == node && known->generations == generations && known->cell == now.cell) {
        now = *known;
    } else if (level == 1) {
        now.firings =
            block_watch(&evolver->block, evolver->maker.store, node, generations, probe.at);
    } else {
        const size_t before = batch->firings.count;
        watch_two_stages(evolver, node, level, generations, probe, batch);
        if (evolver->halt || batch->firings.count > before)
            return;
    }
    *known = now;
    for (uint32_t firings = now.firings; firings; firings &= firings - 1)
        batch_fire(batch, probe.start + 1 + (uint64_t)__builtin_ctz(firings), probe.number);
}
