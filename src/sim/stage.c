#include "sim/stage.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "sim/runner.h"

enum {
    MOST_FIRINGS = 1 << 10 // of a terminal, until its train repeats
};

// Probe 2 * i is terminal i's near cell, and the next probe its far cell.
typedef struct {
    const StageRun *run;
    Runner runner;
    Error error; // unread: the caller can always go on without a cascade
} Stage;

static const Trace *near_trace(const Stage *stage, size_t terminal)
{
    return &stage->runner.recorder.channels[2 * terminal].trace;
}

static bool step(Stage *stage, uint64_t target)
{
    if (clock_seconds() > stage->run->deadline ||
        !runner_step(&stage->runner, target, &stage->error))
        return false;
    for (size_t i = 0; i < stage->run->terminal_count; i++) {
        stage->run->terminals[i].overflowed = trace_total(near_trace(stage, i)) > MOST_FIRINGS;
        if (stage->run->terminals[i].overflowed)
            return false;
    }
    return true;
}

// A far cell that is not a conductor has been fired from this side, as the output will show.
static bool give_pulses(Stage *stage)
{
    const uint64_t now = runner_generation(&stage->runner);
    for (uint32_t i = 0; i < stage->run->terminal_count; i++) {
        if (train_next(stage->run->terminals[i].input, now) != now)
            continue;
        Cell cell;
        if (!driver_peek(&stage->runner.driver, 2 * i + 1, &cell, &stage->error))
            return false;
        if (cell == CELL_CONDUCTOR &&
            !driver_pulse(&stage->runner.driver, 2 * i + 1, &stage->error))
            return false;
        runner_forget_cycle(&stage->runner);
    }
    return true;
}

static bool drive(Stage *stage, uint64_t target)
{
    for (uint64_t now; (now = runner_generation(&stage->runner)) < target;) {
        uint64_t stop = target;
        for (size_t i = 0; i < stage->run->terminal_count; i++)
            stop = MIN(stop, train_next(stage->run->terminals[i].input, now + 1));
        if (!step(stage, stop))
            return false;
        if (runner_generation(&stage->runner) == stop && !give_pulses(stage))
            return false;
    }
    return true;
}

// Drives it until its inputs have settled, and finds the period with which it is driven from then
// on. With no repeating input that is its own. 0 is too long, or unknown at the target.
static bool settle(Stage *stage, uint64_t *period)
{
    const StageRun *run = stage->run;
    uint64_t settled = 0;
    *period = 1;
    for (size_t i = 0; i < run->terminal_count; i++) {
        settled = MAX(settled, train_settled(run->terminals[i].input));
        *period = common_period(*period, MAX(run->terminals[i].input->period, 1));
    }
    if (!drive(stage, MIN(settled, run->target)))
        return false;
    if (*period != 1)
        return true;
    while (!stage->runner.period && runner_generation(&stage->runner) < run->target)
        if (!step(stage, run->target))
            return false;
    *period = stage->runner.period;
    return true;
}

// Brent's method, on its states a period apart. `*cycle` is 0 if the target is too near.
static bool find_cycle(Stage *stage, uint64_t period, uint64_t *cycle)
{
    Driver *driver = &stage->runner.driver;
    Circuit *anchor = NULL;
    bool sound = driver_read(driver, &stage->error);
    *cycle = 0;
    for (uint64_t taken = 0; sound && period && !*cycle; taken++) {
        const uint64_t now = runner_generation(&stage->runner);
        if (period > stage->run->target - now)
            break;
        if (popcount(taken + 1) == 1) {
            circuit_destroy(anchor);
            anchor = circuit_copy(driver->circuit, &stage->error);
        }
        sound = anchor && drive(stage, now + period) && driver_read(driver, &stage->error);
        if (sound && circuit_same_cells(anchor, driver->circuit))
            *cycle = now + period - anchor->generation;
    }
    circuit_destroy(anchor);
    return sound;
}

// The last `cycle` generations repeat.
static void list_output(const Stage *stage, size_t number, uint64_t cycle)
{
    Terminal *terminal = &stage->run->terminals[number];
    const Trace *trace = near_trace(stage, number);
    for (uint64_t i = 0; i < trace_total(trace); i++) {
        const uint64_t firing = trace_firing(trace, i);
        if (train_next(terminal->input, firing - 1) == firing - 1)
            continue;
        ARRAY_PUSH(terminal->output.firings, firing);
        terminal->output.repeated += firing > runner_generation(&stage->runner) - cycle;
    }
    terminal->output.period = terminal->output.repeated ? cycle : 0;
}

static bool reach_target(Stage *stage, uint64_t *cycle_found)
{
    const StageRun *run = stage->run;
    for (uint32_t i = 0; i < run->terminal_count; i++)
        recorder_watch(&stage->runner.recorder, 2 * i, 0);
    stage->runner.watch_changed = true;
    uint64_t period, cycle;
    if (!settle(stage, &period) || !find_cycle(stage, period, &cycle))
        return false;
    *cycle_found = cycle;
    if (!cycle && !drive(stage, run->target))
        return false;
    for (size_t i = 0; i < run->terminal_count; i++)
        list_output(stage, i, cycle);

    const uint64_t now = runner_generation(&stage->runner);
    recorder_clear(&stage->runner.recorder);
    if (cycle && !drive(stage, now + (run->target - now) % cycle))
        return false;
    return driver_read(&stage->runner.driver, &stage->error);
}

bool stage_run(Circuit *circuit, StageRun *run, const RunOptions *options)
{
    Stage stage = {run};
    Vec3 *probes = memory_zeroed(2 * run->terminal_count, sizeof *probes);
    for (size_t i = 0; i < run->terminal_count; i++) {
        probes[2 * i] = run->terminals[i].near;
        probes[2 * i + 1] = run->terminals[i].far;
    }
    RunOptions probing = *options;
    probing.engine_options.probes = probes;
    probing.engine_options.probe_count = 2 * run->terminal_count;
    const bool reached = runner_create(&stage.runner, circuit, &probing, &stage.error) &&
                         reach_target(&stage, &run->cycle);
    runner_release(&stage.runner);
    free(probes);
    return reached;
}
