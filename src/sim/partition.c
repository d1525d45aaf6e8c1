#include "sim/partition.h"

enum {
    STREAMED_FIRINGS = 1 << 16 // in one skip
};

bool partition_create(Partition *partition, Circuit *circuit, const RunOptions *options,
                      Error *error)
{
    *partition = (Partition){*options};
    driver_create(&partition->driver, circuit, &options->choice, &options->engine_options);
    partition_forget_cycle(partition);
    return recorder_create(&partition->recorder, options->engine_options.probe_count, error);
}

void partition_free(Partition *partition)
{
    driver_destroy(&partition->driver);
    recorder_free(&partition->recorder);
    ARRAY_FREE(partition->batch.firings);
    period_search_free(&partition->own_cycle);
    period_search_free(&partition->driven_cycle);
    ARRAY_FREE(partition->inlets);
}

// A fingerprint costs a few generations. A small circuit can afford one nearly every time, and so
// learns its period early. A large one that has a clock is looked at only as a cycle starts, since
// its period is nearly always a number of those.
void partition_forget_cycle(Partition *partition)
{
    enum {
        SMALL_BRICKS = 256,
        SMALL_STEP = 4,
        LARGE_STEP = 256
    };
    const Circuit *circuit = partition->driver.circuit;
    const bool small = circuit->bricks.count <= SMALL_BRICKS;
    const uint64_t patience = MAX(partition->options.cycle_patience, small ? 1 : LARGE_STEP);
    const uint64_t baby = small ? 1 : MAX(circuit->timing.of[TIMING_CYCLE], 1);
    period_search_restart(&partition->own_cycle, roundup(circuit->generation + patience, baby),
                          (PeriodSteps){1, baby, small ? SMALL_STEP : howmany(LARGE_STEP, baby)});
    recorder_forget_cycle(&partition->recorder);
}

// How many generations the engines will yet have to compute, as far as can be told.
static uint64_t work_ahead(const Partition *partition, uint64_t target)
{
    const uint64_t expected = partition->options.expected_generations;
    const uint64_t ahead = MAX(target - partition_generation(partition),
                               expected - MIN(partition->advanced, expected));
    const PeriodSearch *search = &partition->own_cycle;
    const uint64_t cycle = search->period ? search->period : search->narrowing.multiple;
    return cycle && !partition->options.choice.no_skip ? MIN(ahead, cycle) : ahead;
}

bool partition_start(Partition *partition, uint64_t target, Error *error)
{
    if (partition->watch_changed) {
        const WatchList watched = {partition->recorder.watched.items,
                                   partition->recorder.watched.count};
        partition->watch_changed = false;
        if (!driver_watch(&partition->driver, watched, error))
            return false;
    }
    return driver_start(&partition->driver, work_ahead(partition, target), error);
}

static uint64_t skippable_cycles(Partition *partition, uint64_t target)
{
    Recorder *recorder = &partition->recorder;
    const uint64_t now = partition_generation(partition);
    if (!partition->own_cycle.period || partition->options.choice.no_skip)
        return 0;
    if (!recorder->cycle_end)
        recorder_learn_cycle(recorder, now, partition->own_cycle.period);
    if (!recorder_knows_cycle(recorder, now))
        return 0;
    const uint64_t cycles = (target - now) / partition->own_cycle.period;
    if (partition->options.streams_traces && recorder->cycle_firings)
        return MIN(cycles, howmany(STREAMED_FIRINGS, recorder->cycle_firings));
    return cycles;
}

// An engine without fingerprints finds the period itself.
static bool is_searching(const Partition *partition)
{
    return !partition->own_cycle.period &&
           (partition->own_cycle.anchor || partition->driver.engine->class->fingerprint);
}

// The next generation, up to `target`, at which a batch has to end.
static uint64_t next_stop(const Partition *partition, uint64_t target)
{
    const uint64_t now = partition_generation(partition);
    if (is_searching(partition))
        return MIN(target, MAX(partition->own_cycle.next, now + 1));
    if (partition->recorder.watched.count && now < partition->recorder.cycle_end)
        return MIN(target, partition->recorder.cycle_end);
    return target;
}

static bool look_for_cycle(Partition *partition, Error *error)
{
    PeriodSearch *search = &partition->own_cycle;
    if (partition->batch.period && !search->period)
        period_search_conclude(search, partition_generation(partition), partition->batch.period);
    return !is_searching(partition) || period_search_look(search, &partition->driver, error);
}

static bool compute_batch(Partition *partition, uint64_t target, Error *error)
{
    if (!partition_start(partition, target, error))
        return false;
    const uint64_t start = partition_generation(partition);
    Batch *batch = &partition->batch;
    batch->generations = next_stop(partition, target) - start;
    if (!driver_advance(&partition->driver, batch, work_ahead(partition, target), error))
        return false;
    partition->advanced += batch->done;
    for (size_t i = 0; i < batch->firings.count; i++) {
        const Firing firing = batch->firings.items[i];
        if (!recorder_add(&partition->recorder, firing.probe, start + firing.after, error))
            return false;
    }
    return !batch->done || look_for_cycle(partition, error);
}

static bool run_freely(Partition *partition, uint64_t target, Error *error)
{
    const uint64_t cycles = skippable_cycles(partition, target);
    if (!cycles)
        return compute_batch(partition, target, error);
    if (!recorder_skip_cycles(&partition->recorder, partition_generation(partition), cycles, error))
        return false;
    partition->driver.circuit->generation += cycles * partition->own_cycle.period;
    partition->advanced += cycles * partition->own_cycle.period;
    return true;
}

// The near cell of a one-way inlet has fired just once for each earlier pulse.
static bool serve_inlet(Partition *partition, Inlet *inlet, Error *error)
{
    const uint64_t now = partition_generation(partition);
    inlet->is_two_way = trace_total(&partition->recorder.channels[inlet->near].trace) !=
                        trace_count_before(inlet->pulses, now);
    if (inlet->is_two_way)
        return fail_system(error, "an electron leaves through an inlet");
    if (!trace_fired(inlet->pulses, now, now))
        return true;
    partition_forget_cycle(partition);
    return driver_pulse(&partition->driver, inlet->far, error);
}

static bool skip_driven_cycles(Partition *partition, uint64_t cycles, Error *error)
{
    const uint64_t now = partition_generation(partition), period = partition->driven_cycle.period;
    const Recorder *recorder = &partition->recorder;
    for (size_t i = 0; i < recorder->watched.count; i++)
        if (!trace_repeat(&recorder->channels[recorder->watched.items[i]].trace, now, period,
                          cycles, error))
            return false;
    partition->driver.circuit->generation += cycles * period;
    partition_forget_cycle(partition);
    return true;
}

bool partition_step(Partition *partition, uint64_t target, Error *error)
{
    PeriodSearch *driven = &partition->driven_cycle;
    const uint64_t now = partition_generation(partition);
    if (driven->period && target - now >= driven->period)
        return skip_driven_cycles(partition, (target - now) / driven->period, error);

    if (driven->steps.unit && !driven->period)
        target = MIN(target, driven->next);
    for (size_t i = 0; i < partition->inlets.count; i++)
        target = MIN(target, trace_next(partition->inlets.items[i].pulses, now + 1));
    if (!run_freely(partition, target, error))
        return false;
    if (partition_generation(partition) == now)
        return true;
    for (size_t i = 0; i < partition->inlets.count; i++)
        if (!serve_inlet(partition, &partition->inlets.items[i], error))
            return false;
    return !driven->steps.unit || period_search_look(driven, &partition->driver, error);
}
