// The memoizing engine. It remembers how each square of the circuit has gone on, and so takes long
// leaps through whatever it has seen before. See store.h for the tree and evolve.h for the
// method.
#include "base/narrowing.h"
#include "base/units.h"
#include "engines/hashlife/clock.h"
#include "engines/hashlife/collect.h"
#include "engines/hashlife/leap.h"
#include "engines/hashlife/watch.h"
#include "engines/vector/instruction_set.h"

enum {
    MOST_FIRINGS_A_LEAP = 1 << 20,
    LEAPS_TO_RECOVER = 16, // without a collection, before a shortened leap is doubled
};

typedef struct {
    Engine base;
    Store store;
    Leaper leaper;
    RootGrid roots;
    uint64_t surveyed_revision;
    // Side by side, as the roots of a collection. The anchor is an earlier state, for Brent's
    // method.
    struct {
        Grid now, anchor;
    } states;
    uint64_t since_anchor, leaps_since_anchor, anchor_life;
    Narrowing narrowing; // once the anchor has recurred; else all zeroes
    bool has_period;

    uint32_t halvings;           // of a leap, so that its work fits the store
    uint32_t collections, leaps; // within the present leap, and since the last collection
} HashLife;

static Forecast forecast(const Workload *workload)
{
    // Seconds, rounded from the workloads of docs/performance.md.
    const double fixed_setup = 200e-6, brick_setup = 50e-9, cell_setup = 2e-9, node_step = 40e-9;
    const int32_t most_suited_depth = 64;
    const Vec3 size = workload->circuit->size;
    const RootGrid roots = roots_plan(workload->circuit);
    const double nodes = 2.0 * (roots.width + 1) * (roots.height + 1);
    return (Forecast){fixed_setup + (double)workload->circuit->bricks.count * brick_setup +
                          (double)census_wire(workload->census) * cell_setup,
                      nodes * node_step / (double)full_leap(&roots, BLOCK_STEPS),
                      MIN(size.x, MIN(size.y, size.z)) > most_suited_depth};
}

static bool survey(HashLife *life, Error *error)
{
    const Circuit *circuit = life->base.circuit;
    if (!roots_survey(&life->roots, circuit, error))
        return false;
    life->surveyed_revision = circuit->revision;
    const size_t layers = life->roots.deepest_column, threads = life->leaper.evolver_count;
    if (!engine_require_memory(&life->base, 2 * threads * layers * sizeof(BlockLayer), error))
        return false;
    for (size_t i = 0; i < threads; i++) {
        Evolver *evolver = &life->leaper.evolvers[i];
        evolver->spare_nodes = threads * (SPARE_NODES + layers);
        evolver->spare_tiles = threads * (SPARE_TILES + layers);
        if (!block_reserve(&evolver->block, layers, error))
            return false;
    }
    return true;
}

static bool create(Engine *engine, Error *error)
{
    static const BlockKernel *const kernels[] = {KERNEL_BUILDS(block_kernel)};
    HashLife *life = (HashLife *)engine;
    InstructionSet set;
    if (!instruction_set_choose(engine->options.instruction_set, &set, error))
        return false;
    const size_t threads = MIN((size_t)pool_threads(engine->options.pool), MOST_EVOLVERS);
    snprintf(engine->device, sizeof engine->device, "CPU (%s, %zu thread%s)",
             instruction_set_names[set], threads, text_plural(threads));
    Evolver *evolvers = memory_check(aligned_alloc(_Alignof(Evolver), threads * sizeof(Evolver)));
    for (size_t i = 0; i < threads; i++)
        evolvers[i] = (Evolver){{&life->store}, {kernels[set], engine->circuit->neighborhood}};
    life->leaper = (Leaper){engine, &life->roots, evolvers, threads, .busy = true};

    // The rest is for the circuit itself, and for rounding up to huge pages.
    life->store.most_bytes = engine_memory(engine) / 8 * 7 / (uint64_t)MAX(engine->options.jobs, 1);
    life->store.pool = engine->options.pool;
    life->roots = roots_plan(engine->circuit);
    return survey(life, error);
}

static void destroy(Engine *engine)
{
    HashLife *life = (HashLife *)engine;
    for (size_t i = 0; i < life->leaper.evolver_count; i++) {
        block_free(&life->leaper.evolvers[i].block);
        free(life->leaper.evolvers[i].watch_cache);
    }
    free(life->leaper.evolvers);
    store_free(&life->store);
    roots_free(&life->roots);
}

static bool collect(HashLife *life, bool keeps_results, Error *error)
{
    for (size_t i = 0; i < life->leaper.evolver_count; i++)
        evolver_forget_numbers(&life->leaper.evolvers[i]);
    return store_collect(&life->store, (NodeId *)&life->states,
                         sizeof life->states / sizeof(NodeId), keeps_results, error);
}

static bool fail_for_room(const HashLife *life, Error *error)
{
    return fail_system(error,
                       "out of memory: the circuit does not fit hashlife's table within the "
                       "memory limit of %s; raise --memory, or let --engine auto choose",
                       units_bytes((double)engine_memory(&life->base)).text);
}

static void drop_anchor(HashLife *life, uint64_t leaps)
{
    life->states.anchor = life->states.now;
    life->since_anchor = life->leaps_since_anchor = 0;
    life->anchor_life = leaps;
    life->narrowing = (Narrowing){0};
    life->has_period = false;
}

// Fails if the store is full.
typedef bool Change(HashLife *life, uint32_t probe);

// Makes room if it has to, at first by forgetting a part of what has been learned, and then all.
static bool apply(HashLife *life, Change *change, uint32_t probe, Error *error)
{
    for (int32_t attempt = 0; !change(life, probe); attempt++) {
        life->states.anchor = (Grid){0};
        if (attempt == 2)
            return fail_for_room(life, error);
        if (!collect(life, attempt == 0, error))
            return false;
    }
    drop_anchor(life, 1);
    return true;
}

static bool build(HashLife *life, uint32_t unused)
{
    return roots_build(&life->roots, life->base.circuit, &life->leaper.evolvers[0].allocator,
                       life->states.now.nodes);
}

static bool write_cells(Engine *engine, Error *error)
{
    HashLife *life = (HashLife *)engine;
    if (life->surveyed_revision != engine->circuit->revision && !survey(life, error))
        return false;
    if (!apply(life, build, 0, error))
        return false;
    // Results depend on it, so it is chosen only once.
    if (!life->store.block_steps)
        life->store.block_steps = choose_block_steps(
            &life->roots, &life->store, life->states.now.nodes, &life->leaper.evolvers[0].block);
    return true;
}

static bool read_electrons(Engine *engine, Error *error)
{
    const HashLife *life = (HashLife *)engine;
    roots_read(&life->roots, &life->store, life->states.now.nodes, engine->circuit);
    return true;
}

static Vec3 probe_cell(const HashLife *life, uint32_t probe)
{
    return axis_order_apply(life->roots.order, life->base.options.probes[probe]);
}

static Cell peek(Engine *engine, uint32_t probe)
{
    const HashLife *life = (HashLife *)engine;
    return roots_cell(&life->roots, &life->store, life->states.now.nodes, probe_cell(life, probe));
}

static bool excite(HashLife *life, uint32_t probe)
{
    return roots_excite(&life->roots, &life->leaper.evolvers[0].allocator, life->states.now.nodes,
                        probe_cell(life, probe));
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    return apply((HashLife *)engine, excite, probe, error);
}

static bool watch(Engine *engine, Error *error)
{
    return evolver_prepare_to_watch(&((HashLife *)engine)->leaper.evolvers[0], error);
}

// Equal states are the same nodes, so a recurrence is certain and costs nothing to see. The first
// gives a multiple of the period, and the leaps then end wherever its narrowing compares.
static void look_for_period(HashLife *life, uint64_t generations, Batch *batch)
{
    if (life->has_period)
        return;
    life->since_anchor += generations;
    const bool recurs = memcmp(&life->states.now, &life->states.anchor, sizeof(Grid)) == 0;
    Narrowing *narrowing = &life->narrowing;
    if (narrowing->multiple) {
        if (life->since_anchor < narrowing->distance)
            return;
        if (!narrowing_continues(narrowing, recurs)) {
            life->has_period = true;
            batch->period = narrowing->multiple;
            *narrowing = (Narrowing){0};
        }
    } else if (recurs) {
        *narrowing = narrowing_begin(life->since_anchor);
    } else if (++life->leaps_since_anchor == life->anchor_life) {
        drop_anchor(life, 2 * life->anchor_life);
    }
    if (recurs)
        life->since_anchor = 0;
}

static uint64_t longest_leap(const HashLife *life)
{
    return full_leap(&life->roots, life->store.block_steps) >> life->halvings;
}

static uint64_t choose_leap(const HashLife *life, const Batch *batch)
{
    const uint64_t watchable =
        MAX(MOST_FIRINGS_A_LEAP / MAX(life->base.watched.count, 1), TILE_SIDE);
    const uint64_t leap = MIN(MIN(longest_leap(life), watchable), batch->generations - batch->done);
    const uint64_t distance = life->narrowing.distance;
    return distance ? MIN(leap, distance - life->since_anchor) : leap;
}

// If one leap fills the store again and again, less is kept, and then the leap is halved.
static bool make_room(HashLife *life, uint64_t leap, Error *error)
{
    const Evolver *evolver = &life->leaper.evolvers[0];
    if (store_reserve(&life->store, evolver->spare_nodes, evolver->spare_tiles))
        return true;
    life->leaps = 0;
    if (++life->collections > 2) {
        if (leap == 1)
            return fail_for_room(life, error);
        while (longest_leap(life) >= leap)
            life->halvings++;
        drop_anchor(life, 1);
    }
    return collect(life, life->collections == 1, error);
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    HashLife *life = (HashLife *)engine;
    do {
        const uint64_t leap = choose_leap(life, batch);
        const Halt halt = take_leap(&life->leaper, &life->states.now, (uint32_t)leap, batch);
        if (halt == HALT_FULL && !make_room(life, leap, error))
            return false;
        if (halt)
            continue;
        life->collections = 0;
        if (++life->leaps % LEAPS_TO_RECOVER == 0 && life->halvings)
            life->halvings--;
        look_for_period(life, leap, batch);
    } while (!batch->period && batch_continues(batch));
    return true;
}

const EngineClass engine_hashlife = {
    .name = "hashlife",
    .summary = "CPU, reusing earlier results",
    .size = sizeof(HashLife),
    .writes_wire = true,
    .memoizes = true,
    .forecast = forecast,
    .create = create,
    .destroy = destroy,
    .write = write_cells,
    .read = read_electrons,
    .peek = peek,
    .pulse = pulse,
    .watch = watch,
    .advance = advance,
};
