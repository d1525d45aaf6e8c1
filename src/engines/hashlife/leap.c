#include "engines/hashlife/leap.h"

#include "engines/hashlife/watch.h"

enum {
    LAYERS_WORTH_SHARING = 8,
    NODES_A_LAYER = 4, // that take about as long
    HANDFULS = 4,      // of squares, in each thread's share of a half leap
};

typedef struct {
    Leaper *leaper;
    int32_t width, height; // of the grid that it starts from
    int32_t margin;        // empty nodes around that
    uint32_t generations;
    uint64_t start; // generations into the batch

    const Grid *grid;
    size_t threads;
    Grid squares, results;
    size_t unknowns;
    uint8_t unknown[GRID_NODES]; // the squares whose results are yet to be found
    bool taken[GRID_NODES];      // by place in `unknown`
} HalfLeap;

static int32_t squares_along(const HalfLeap *half, int32_t nodes)
{
    return nodes + 2 * half->margin - 1;
}

static NodeKey square_of(const HalfLeap *half, int32_t number)
{
    const int32_t width = squares_along(half, half->width);
    NodeKey key = {0};
    for (int32_t i = 0; i < 4; i++) {
        const int32_t column = number % width + i % 2 - half->margin,
                      row = number / width + i / 2 - half->margin;
        if (column >= 0 && column < half->width && row >= 0 && row < half->height)
            key.quarters[i] = half->grid->nodes[row * half->width + column];
    }
    return key;
}

static void find_squares(HalfLeap *half)
{
    Allocator *allocator = &half->leaper->evolvers[0].allocator;
    const uint32_t level = half->leaper->roots->level + 1;
    const int32_t count = squares_along(half, half->width) * squares_along(half, half->height);
    NodeKey keys[GRID_NODES] = {0};
    for (int32_t i = 0; i < count; i++)
        keys[i] = square_of(half, i);
    make_nodes(allocator, keys, (size_t)count, (uint8_t)level, half->squares.nodes);
    for (int32_t i = 0; i < count; i++) {
        half->results.nodes[i] =
            evolve_recall(allocator->store->nodes.items, half->squares.nodes[i], half->generations,
                          most_generations(allocator->store, level));
        if (half->results.nodes[i] == NO_NODE)
            half->unknown[half->unknowns++] = (uint8_t)i;
    }
}

// Threads work towards each other in pairs, so each finds its own part of the circuit in its cache.
// A thread takes several squares at a time, whose cache misses overlap, but few enough that the
// work is shared out evenly.
static void evolve_squares(void *context, size_t thread)
{
    HalfLeap *half = context;
    const size_t count = half->unknowns;
    const size_t at_once = half->threads == 1 ? count : howmany(count, HANDFULS * half->threads);
    const size_t start = thread / 2 * count / howmany(half->threads, 2);
    for (size_t turn = 0; turn < count;) {
        uint8_t places[GRID_NODES];
        NodeId nodes[GRID_NODES];
        size_t held = 0;
        for (; turn < count && held < at_once; turn++) {
            const size_t i = (start + (thread % 2 ? count - 1 - turn : turn)) % count;
            if (__atomic_exchange_n(&half->taken[i], true, __ATOMIC_RELAXED))
                continue;
            places[held] = half->unknown[i];
            nodes[held++] = half->squares.nodes[half->unknown[i]];
        }
        if (held && !evolve(&half->leaper->evolvers[thread], nodes, held,
                            half->leaper->roots->level + 1, half->generations))
            return;
        for (size_t i = 0; i < held; i++)
            half->results.nodes[places[i]] = nodes[i];
    }
}

static void watch_probes(const HalfLeap *half, Batch *batch)
{
    const Leaper *leaper = half->leaper;
    const RootGrid *roots = leaper->roots;
    const int32_t side = side_of_level(roots->level), offset = half->margin ? side / 2 : 0;
    for (size_t i = 0; i < leaper->engine->watched.count; i++) {
        const uint32_t number = leaper->engine->watched.items[i];
        const Vec3 at =
            vec3_add(axis_order_apply(roots->order, leaper->engine->options.probes[number]),
                     vec3(offset, offset, 0));
        const NodeProbe probe = {number, vec3(at.x % side + side / 2, at.y % side + side / 2, at.z),
                                 half->start};
        const NodeId square =
            half->squares.nodes[at.y / side * squares_along(half, half->width) + at.x / side];
        evolve_watch(&leaper->evolvers[0], square, roots->level + 1, half->generations, probe,
                     batch);
    }
}

static Work count_work(const HalfLeap *half)
{
    Work work = {0};
    for (size_t i = 0; i < half->threads; i++) {
        work.layers += half->leaper->evolvers[i].work.layers;
        work.nodes += half->leaper->evolvers[i].work.nodes;
    }
    return work;
}

// Stepping gains from more threads. Look-ups do not: one thread overlaps their cache misses, and
// several would pass the store's lines to and fro.
static bool is_worth_sharing(Work before, Work after)
{
    const uint64_t layers = after.layers - before.layers;
    return layers >= LAYERS_WORTH_SHARING && NODES_A_LAYER * layers > after.nodes - before.nodes;
}

static Halt take_half_leap(HalfLeap *half, Batch *batch)
{
    Leaper *leaper = half->leaper;
    for (size_t i = 0; i < leaper->evolver_count; i++) {
        leaper->evolvers[i].halt = HALT_NONE;
        leaper->evolvers[i].deadline = batch->deadline;
    }
    if (!evolver_has_room(&leaper->evolvers[0]))
        return HALT_FULL;
    find_squares(half);
    half->threads = MIN(leaper->busy ? leaper->evolver_count : 1, half->unknowns);
    const Work before = count_work(half);
    pool_run(leaper->engine->options.pool, half->threads, evolve_squares, half);
    // A half leap that is replayed after a halt says nothing of the next.
    if (half->unknowns)
        leaper->busy = is_worth_sharing(before, count_work(half));

    for (size_t i = 0; i < half->threads; i++)
        if (leaper->evolvers[i].halt)
            return leaper->evolvers[i].halt;
    watch_probes(half, batch);
    return leaper->evolvers[0].halt;
}

Halt take_leap(Leaper *leaper, Grid *grid, uint32_t generations, Batch *batch)
{
    const RootGrid *roots = leaper->roots;
    const uint32_t first =
        MIN(generations, most_generations(leaper->evolvers[0].allocator.store, roots->level + 1));
    HalfLeap outwards = {leaper, roots->width, roots->height, 1, first, batch->done, grid};
    HalfLeap inwards = {leaper,
                        roots->width + 1,
                        roots->height + 1,
                        0,
                        generations - first,
                        batch->done + first,
                        &outwards.results};
    const size_t firings = batch->firings.count;
    Halt halt = take_half_leap(&outwards, batch);
    if (!halt)
        halt = take_half_leap(&inwards, batch);
    if (halt) {
        batch->firings.count = firings;
        return halt;
    }
    *grid = inwards.results;
    batch->done += generations;
    return HALT_NONE;
}
