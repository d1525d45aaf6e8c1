#include "engines/hashlife/watch.h"

bool evolver_prepare_to_watch(Evolver *evolver, Error *error)
{
    if (!evolver->watch_cache)
        evolver->watch_cache = memory_try(CACHE_ENTRIES, sizeof(CacheEntry), error);
    return evolver->watch_cache != NULL;
}

static NodeProbe seen_from(NodeProbe probe, int32_t x, int32_t y, uint32_t later)
{
    probe.at.x -= x;
    probe.at.y -= y;
    probe.start += later;
    return probe;
}

static void watch_two_halves(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations,
                             NodeProbe probe, Batch *batch)
{
    const uint32_t first = MIN(generations, most_generations(evolver->allocator.store, level - 1));
    const int32_t quarter = side_of_level(level) / 4, eighth = quarter / 2;
    NodeId nine[9];
    evolve_halves(&evolver->allocator, &node, 1, level, nine);
    int32_t column = (probe.at.x - eighth) / quarter, row = (probe.at.y - eighth) / quarter;
    evolve_watch(evolver, nine[row * 3 + column], level - 1, first,
                 seen_from(probe, column * quarter, row * quarter, 0), batch);
    if (first == generations)
        return;

    column = probe.at.x / quarter - 1;
    row = probe.at.y / quarter - 1;
    NodeKey half = square_at(nine + row * 3 + column, 3);
    if (!evolve(evolver, half.quarters, COUNT_OF(half.quarters), level - 1, first))
        return;
    if (evolver_has_room(evolver))
        evolve_watch(evolver, make_node(&evolver->allocator, half, (uint8_t)(level - 1)), level - 1,
                     generations - first,
                     seen_from(probe, eighth + column * quarter, eighth + row * quarter, first),
                     batch);
}

void evolve_watch(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations,
                  NodeProbe probe, Batch *batch)
{
    if (node == EMPTY_NODE || !generations || !evolver_has_room(evolver))
        return;
    CacheEntry now = {node, generations, vec3_key(probe.at)};
    CacheEntry *known = &evolver->watch_cache[hash_mix(hash_mix(now.cell) + node) % CACHE_ENTRIES];
    if (known->node == node && known->generations == generations && known->cell == now.cell) {
        now = *known;
    } else if (level == 1) {
        now.firings =
            block_watch(&evolver->block, evolver->allocator.store, node, generations, probe.at);
    } else {
        const size_t before = batch->firings.count;
        watch_two_halves(evolver, node, level, generations, probe, batch);
        if (evolver->halt || batch->firings.count > before)
            return;
    }
    *known = now;
    for (uint32_t firings = now.firings; firings; firings &= firings - 1)
        batch_fire(batch, probe.start + 1 + (uint64_t)__builtin_ctz(firings), probe.number);
}
