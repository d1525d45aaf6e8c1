#include "sim/runner.h"

enum {
    STREAMED_FIRINGS = 1 << 16 // in one skip
};

bool runner_create(Runner *runner, Circuit *circuit, const RunOptions *options, Error *error)
{
    *runner = (Runner){*options};
    driver_create(&runner->driver, circuit, &options->choice, &options->engine_options);
    runner_forget_cycle(runner);
    return recorder_create(&runner->recorder, options->engine_options.probe_count, error);
}

void runner_free(Runner *runner)
{
    driver_destroy(&runner->driver);
    recorder_free(&runner->recorder);
    ARRAY_FREE(runner->batch.firings);
    cycle_free(&runner->finder);
    period_check_end(&runner->check);
}

void runner_release(Runner *runner)
{
    runner->driver.circuit = NULL;
    runner_free(runner);
}

// A fingerprint costs a few generations. A small circuit can afford one nearly every time, and so
// learns its period early.
void runner_forget_cycle(Runner *runner)
{
    enum {
        SMALL_BRICKS = 256,
        SMALL_STRIDE = 4,
        LARGE_STRIDE = 256
    };
    const bool small = runner->driver.circuit->bricks.count <= SMALL_BRICKS;
    const uint64_t patience = MAX(runner->options.cycle_patience, small ? 1 : LARGE_STRIDE);
    cycle_restart(&runner->finder, runner_generation(runner) + patience,
                  small ? SMALL_STRIDE : LARGE_STRIDE);
    period_check_end(&runner->check);
    recorder_forget_cycle(&runner->recorder);
    runner->period = 0;
}

// How many generations the engines will yet have to compute, as far as can be told.
static uint64_t work_ahead(const Runner *runner, uint64_t target)
{
    const uint64_t expected = runner->options.expected_generations;
    const uint64_t ahead =
        MAX(target - runner_generation(runner), expected - MIN(runner->advanced, expected));
    if (runner->period && !runner->options.choice.no_skip)
        return MIN(ahead, runner->period);
    return ahead;
}

bool runner_start(Runner *runner, uint64_t target, Error *error)
{
    if (runner->watch_changed) {
        const WatchList watched = {runner->recorder.watched.items, runner->recorder.watched.count};
        runner->watch_changed = false;
        if (!driver_watch(&runner->driver, watched, error))
            return false;
    }
    return driver_start(&runner->driver, work_ahead(runner, target), error);
}

static uint64_t skippable_cycles(Runner *runner, uint64_t target)
{
    Recorder *recorder = &runner->recorder;
    const uint64_t now = runner_generation(runner);
    if (!runner->period || runner->options.choice.no_skip)
        return 0;
    if (!recorder->cycle_end)
        recorder_learn_cycle(recorder, now, runner->period);
    if (!recorder_knows_cycle(recorder, now))
        return 0;
    const uint64_t cycles = (target - now) / runner->period;
    if (runner->options.streams_traces && recorder->cycle_firings)
        return MIN(cycles, howmany(STREAMED_FIRINGS, recorder->cycle_firings));
    return cycles;
}

static bool takes_fingerprints(const Runner *runner)
{
    return !runner->period && !runner->check.anchor && runner->driver.engine->class->fingerprint;
}

// The next generation, up to `target`, at which the run has to look up from its work.
static uint64_t next_stop(const Runner *runner, uint64_t target)
{
    const uint64_t now = runner_generation(runner);
    if (runner->check.anchor)
        return MIN(target, runner->check.next);
    if (takes_fingerprints(runner))
        return MIN(target, MAX(runner->finder.next, now + 1));
    if (runner->recorder.watched.count && now < runner->recorder.cycle_end)
        return MIN(target, runner->recorder.cycle_end);
    return target;
}

static bool continue_check(Runner *runner, Error *error)
{
    if (runner_generation(runner) < runner->check.next)
        return true;
    if (!driver_read(&runner->driver, error))
        return false;
    period_check_compare(&runner->check, runner->driver.circuit);
    runner->period = runner->check.period;
    // If the check has failed, two states shared a fingerprint by chance.
    if (!runner->check.anchor)
        cycle_restart(&runner->finder, runner_generation(runner) + 1, 2 * runner->finder.stride);
    return true;
}

static bool look_for_cycle(Runner *runner, Error *error)
{
    if (runner->check.anchor)
        return continue_check(runner, error);
    uint64_t distance = runner->period ? 0 : runner->batch.recurs_after;
    if (takes_fingerprints(runner) && runner_generation(runner) >= runner->finder.next) {
        uint64_t fingerprint;
        if (!driver_fingerprint(&runner->driver, &fingerprint, error))
            return false;
        distance = cycle_sample(&runner->finder, runner_generation(runner), fingerprint);
    }
    if (!distance)
        return true;
    if (!driver_read(&runner->driver, error))
        return false;
    return period_check_begin(&runner->check, runner->driver.circuit, distance, error);
}

static bool compute_batch(Runner *runner, uint64_t target, Error *error)
{
    if (!runner_start(runner, target, error))
        return false;
    const uint64_t start = runner_generation(runner);
    Batch *batch = &runner->batch;
    batch->generations = next_stop(runner, target) - start;
    if (!driver_advance(&runner->driver, batch, work_ahead(runner, target), error))
        return false;
    runner->advanced += batch->done;
    for (size_t i = 0; i < batch->firings.count; i++) {
        const Firing firing = batch->firings.items[i];
        if (!recorder_add(&runner->recorder, firing.probe, start + firing.after, error))
            return false;
    }
    return !batch->done || look_for_cycle(runner, error);
}

bool runner_step(Runner *runner, uint64_t target, Error *error)
{
    const uint64_t cycles = skippable_cycles(runner, target);
    if (!cycles)
        return compute_batch(runner, target, error);
    if (!recorder_skip_cycles(&runner->recorder, runner_generation(runner), cycles, error))
        return false;
    runner->driver.circuit->generation += cycles * runner->period;
    runner->advanced += cycles * runner->period;
    return true;
}
