#include "engines/hashlife/stride.h"

#include "engines/hashlife/watch.h"

enum {
    LAYERS_WORTH_SHARING = 12,
    HANDFULS = 2, // of squares, in each thread's share of a stage
};

typedef struct {
    Strider *strider;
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
} Stage;

static int32_t squares_along(const Stage *stage, int32_t nodes)
{
    return nodes + 2 * stage->margin - 1;
}

static NodeKey square_of(const Stage *stage, int32_t number)
{
    const int32_t width = squares_along(stage, stage->width);
    NodeKey key = {0};
    for (int32_t i = 0; i < 4; i++) {
        const int32_t column = number % width + i % 2 - stage->margin,
                      row = number / width + i / 2 - stage->margin;
        if (column >= 0 && column < stage->width && row >= 0 && row < stage->height)
            key.quarters[i] = stage->grid->nodes[row * stage->width + column];
    }
    return key;
}

static void find_squares(Stage *stage)
{
    Maker *maker = &stage->strider->evolvers[0].maker;
    const uint32_t level = stage->strider->mosaic->level + 1;
    const int32_t count = squares_along(stage, stage->width) * squares_along(stage, stage->height);
    NodeKey keys[GRID_NODES] = {0};
    for (int32_t i = 0; i < count; i++)
        keys[i] = square_of(stage, i);
    make_nodes(maker, keys, (size_t)count, (uint8_t)level, stage->squares.nodes);
    for (int32_t i = 0; i < count; i++) {
        stage->results.nodes[i] = evolve_recall(maker->store->nodes.items, stage->squares.nodes[i],
                                                level, stage->generations);
        if (stage->results.nodes[i] == NO_NODE)
            stage->unknown[stage->unknowns++] = (uint8_t)i;
    }
}

// Threads work towards each other in pairs, so each finds its own part of the circuit in its cache.
// A thread takes several squares at a time, whose cache misses overlap, but few enough that the
// work is shared out evenly.
static void evolve_squares(void *context, size_t thread)
{
    Stage *stage = context;
    const size_t count = stage->unknowns;
    const size_t at_once = stage->threads == 1 ? count : howmany(count, HANDFULS * stage->threads);
    const size_t start = thread / 2 * count / howmany(stage->threads, 2);
    for (size_t turn = 0; turn < count;) {
        uint8_t places[GRID_NODES];
        NodeId nodes[GRID_NODES];
        size_t held = 0;
        for (; turn < count && held < at_once; turn++) {
            const size_t i = (start + (thread % 2 ? count - 1 - turn : turn)) % count;
            if (__atomic_exchange_n(&stage->taken[i], true, __ATOMIC_RELAXED))
                continue;
            places[held] = stage->unknown[i];
            nodes[held++] = stage->squares.nodes[stage->unknown[i]];
        }
        if (held && !evolve(&stage->strider->evolvers[thread], nodes, held,
                            stage->strider->mosaic->level + 1, stage->generations))
            return;
        for (size_t i = 0; i < held; i++)
            stage->results.nodes[places[i]] = nodes[i];
    }
}

static void watch_probes(const Stage *stage, Batch *batch)
{
    const Strider *strider = stage->strider;
    const Mosaic *mosaic = strider->mosaic;
    const int32_t side = side_of_level(mosaic->level), offset = stage->margin ? side / 2 : 0;
    for (size_t i = 0; i < strider->engine->watched.count; i++) {
        const uint32_t number = strider->engine->watched.items[i];
        const Vec3 at =
            vec3_add(axis_order_apply(mosaic->order, strider->engine->options.probes[number]),
                     vec3(offset, offset, 0));
        const Probe probe = {number, vec3(at.x % side + side / 2, at.y % side + side / 2, at.z),
                             stage->start};
        const NodeId square =
            stage->squares.nodes[at.y / side * squares_along(stage, stage->width) + at.x / side];
        evolve_watch(&strider->evolvers[0], square, mosaic->level + 1, stage->generations, probe,
                     batch);
    }
}

static Work count_work(const Stage *stage)
{
    Work work = {0};
    for (size_t i = 0; i < stage->threads; i++) {
        work.layers += stage->strider->evolvers[i].work.layers;
        work.nodes += stage->strider->evolvers[i].work.nodes;
    }
    return work;
}

// Stepping gains from more threads. Look-ups do not: one thread overlaps their cache misses, and
// several would pass the store's lines to and fro.
static bool is_worth_sharing(Work before, Work after)
{
    const uint64_t layers = after.layers - before.layers;
    return layers >= LAYERS_WORTH_SHARING && layers > after.nodes - before.nodes;
}

static Halt take_stage(Stage *stage, Batch *batch)
{
    Strider *strider = stage->strider;
    for (size_t i = 0; i < strider->evolver_count; i++) {
        strider->evolvers[i].halt = HALT_NONE;
        strider->evolvers[i].deadline = batch->deadline;
    }
    if (!evolver_has_room(&strider->evolvers[0]))
        return HALT_FULL;
    find_squares(stage);
    stage->threads = MIN(strider->busy ? strider->evolver_count : 1, stage->unknowns);
    const Work before = count_work(stage);
    pool_run(strider->engine->options.pool, stage->threads, evolve_squares, stage);
    // A stage that is replayed after a halt says nothing of the next.
    if (stage->unknowns)
        strider->busy = is_worth_sharing(before, count_work(stage));

    for (size_t i = 0; i < stage->threads; i++)
        if (strider->evolvers[i].halt)
            return strider->evolvers[i].halt;
    watch_probes(stage, batch);
    return strider->evolvers[0].halt;
}

Halt take_stride(Strider *strider, Grid *grid, uint32_t generations, Batch *batch)
{
    const Mosaic *mosaic = strider->mosaic;
    const uint32_t first = MIN(generations, most_generations(mosaic->level + 1));
    Stage outwards = {strider, mosaic->width, mosaic->height, 1, first, batch->done, grid};
    Stage inwards = {strider,
                     mosaic->width + 1,
                     mosaic->height + 1,
                     0,
                     generations - first,
                     batch->done + first,
                     &outwards.results};
    const size_t firings = batch->firings.count;
    Halt halt = take_stage(&outwards, batch);
    if (!halt)
        halt = take_stage(&inwards, batch);
    if (halt) {
        batch->firings.count = firings;
        return halt;
    }
    *grid = inwards.results;
    batch->done += generations;
    return HALT_NONE;
}
