#include "sim/sim.h"

#include "os/clock.h"

#include <string.h>

#define FIRST_REVIEW_SECONDS 0.25

// A fingerprint costs a few generations. A small circuit can afford one nearly every time, and so
// learns its period early.
static void restart_cycle_search(Sim *sim)
{
    enum {
        SMALL_BRICKS = 256,
        SMALL_STRIDE = 4,
        LARGE_STRIDE = 256
    };
    const bool small = sim->circuit->bricks.count <= SMALL_BRICKS;
    const uint64_t patience = MAX(sim->options.cycle_patience, small ? 1 : LARGE_STRIDE);
    cycle_restart(&sim->cycle, sim->circuit->generation + patience,
                  small ? SMALL_STRIDE : LARGE_STRIDE);
}

Sim *sim_create(Circuit *circuit, const SimOptions *options)
{
    Sim *sim = NEW(Sim);
    sim->options = *options;
    sim->circuit = circuit;
    sim->fired = memory_zeroed(BATCH_MOST_PROBED * options->engine_options.probe_count, 1);
    sim->next_review = FIRST_REVIEW_SECONDS;
    restart_cycle_search(sim);
    return sim;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    engine_destroy(sim->engine);
    circuit_destroy(sim->circuit);
    cycle_free(&sim->cycle);
    trace_free(&sim->trace);
    free(sim->fired);
    free(sim);
}

bool sim_start(Sim *sim, Error *error)
{
    if (sim->engine && !sim->engine_stale)
        return true;
    const SimOptions *options = &sim->options;
    const double start = clock_seconds();
    bool ready;
    if (sim->engine) {
        ready = engine_write(sim->engine, error);
    } else {
        sim->engine =
            options->engine
                ? engine_create(options->engine, sim->circuit, &options->engine_options, error)
                : auto_create(sim->circuit, options->expected_generations, &options->engine_options,
                              !options->cpu_only, &sim->reason, error);
        ready = sim->engine != NULL;
    }
    sim->engine_stale = !ready;
    sim->setup_seconds += clock_seconds() - start;
    return ready;
}

bool sim_sync(Sim *sim, Error *error)
{
    if (!sim->circuit_stale)
        return true;
    const double start = clock_seconds();
    sim->circuit_stale = !engine_read(sim->engine, error);
    sim->setup_seconds += clock_seconds() - start;
    return !sim->circuit_stale;
}

void sim_trace_present(Sim *sim)
{
    const EngineOptions *options = &sim->options.engine_options;
    for (size_t i = 0; i < options->probe_count; i++)
        if (circuit_get(sim->circuit, options->probes[i]) == CELL_HEAD)
            trace_add(&sim->trace, sim->circuit->generation, i);
}

void sim_electrons_changed(Sim *sim)
{
    sim->circuit_stale = false;
    sim->engine_stale = true;
    restart_cycle_search(sim);
}

void sim_wire_changed(Sim *sim)
{
    engine_destroy(sim->engine);
    sim->engine = NULL;
    sim_electrons_changed(sim);
}

void sim_restore(Sim *sim, const Circuit *state)
{
    trace_clear(&sim->trace);
    if (circuit_restore_electrons(sim->circuit, state)) {
        sim_electrons_changed(sim);
        return;
    }
    Circuit *edited = sim->circuit;
    sim->circuit = circuit_copy(state);
    sim_wire_changed(sim);
    circuit_destroy(edited);
}

static bool run_batch(Sim *sim, uint64_t target, Error *error)
{
    const size_t probes = sim->options.engine_options.probe_count;
    const double start = clock_seconds();
    Batch batch = {MIN(target, sim->cycle.next) - sim->circuit->generation, start + BATCH_SECONDS,
                   sim->fired, 0};
    if (probes)
        batch.generations = MIN(batch.generations, BATCH_MOST_PROBED);
    sim->circuit_stale = true;
    if (!engine_advance(sim->engine, &batch, error))
        return false;

    const uint8_t *end = sim->fired + batch.done * probes;
    for (uint8_t *hit = sim->fired; probes && (hit = memchr(hit, 1, (size_t)(end - hit)));
         *hit = 0) {
        const size_t place = (size_t)(hit - sim->fired);
        trace_add(&sim->trace, sim->circuit->generation + 1 + place / probes, place % probes);
    }
    sim->circuit->generation += batch.done;
    sim->computed += batch.done;
    sim->step_seconds += clock_seconds() - start;
    return true;
}

static bool look_for_cycle(Sim *sim, Error *error)
{
    const double start = clock_seconds();
    uint64_t fingerprint;
    if (!engine_fingerprint(sim->engine, &fingerprint, error))
        return false;
    sim->step_seconds += clock_seconds() - start;
    if (cycle_needs_cells(&sim->cycle, fingerprint) && !sim_sync(sim, error))
        return false;
    cycle_observe(&sim->cycle, fingerprint, sim->circuit);
    return true;
}

// One electron can flood a grid, and a flood can die out, so auto looks again at doubling times.
static bool review_engine(Sim *sim, uint64_t target, Error *error)
{
    if (sim->options.engine || sim->engine->gl || sim->cycle.period ||
        sim->step_seconds < sim->next_review)
        return true;
    sim->next_review = 2 * sim->step_seconds;
    if (!sim_sync(sim, error))
        return false;
    const uint64_t expected = sim->options.expected_generations;
    if (!auto_regrets(sim->engine, MAX(target - sim->circuit->generation,
                                       expected - MIN(sim->computed, expected))))
        return true;
    sim_wire_changed(sim);
    return sim_start(sim, error);
}

// Steps every generation up to `target`, unless `until_period` and the period becomes known first.
static bool compute(Sim *sim, uint64_t target, bool until_period, bool *stopped, Error *error)
{
    const SimOptions *options = &sim->options;
    while (sim->circuit->generation < target && !*stopped && !(until_period && sim->cycle.period)) {
        if (!run_batch(sim, target, error) ||
            (sim->circuit->generation == sim->cycle.next && !look_for_cycle(sim, error)) ||
            !review_engine(sim, target, error))
            return false;
        *stopped = options->observer && !options->observer(options->observer_context, sim);
    }
    return true;
}

static bool skip_cycles(Sim *sim, uint64_t target, bool *stopped, Error *error)
{
    const uint64_t period = sim->cycle.period, recorded = sim->trace.recorded;
    const size_t first_firing = sim->trace.firings.count;
    // One whole cycle is stepped first, to learn what the probes do in each.
    if (sim->options.engine_options.probe_count &&
        !compute(sim, MIN(sim->circuit->generation + period, target), false, stopped, error))
        return false;
    const uint64_t cycles = (target - sim->circuit->generation) / period;
    const bool probes_fire = sim->trace.recorded > recorded;
    if (*stopped || !cycles || (probes_fire && sim->options.every_firing))
        return true;
    if (probes_fire)
        ARRAY_PUSH(sim->trace.repeats,
                   (Repeat){first_firing, sim->trace.firings.count, period, cycles});
    sim->circuit->generation += cycles * period;
    return true;
}

bool sim_advance(Sim *sim, uint64_t target, Error *error)
{
    if (sim->circuit->generation >= target)
        return true;
    const bool may_skip = !sim->options.no_skip;
    bool stopped = false;
    if (!sim_start(sim, error) || !compute(sim, target, may_skip, &stopped, error))
        return false;
    if (may_skip && sim->cycle.period && !stopped && !skip_cycles(sim, target, &stopped, error))
        return false;
    return compute(sim, target, false, &stopped, error);
}
