#include "sim/pieces.h"

#include "base/numbers.h"
#include "circuit/split.h"
#include "os/clock.h"
#include "sim/cascade.h"

// Seconds.
#define SPLIT_A_CELL 120e-9
#define FIRST_BUDGET 0.02
#define LARGEST_BUDGET 0.4 // a signal is not seen during an attempt

#define BUDGET_SHARE (1 / 512.0) // of the time that the run would still take

typedef struct {
    Runner *whole;
    uint64_t target;
    double deadline;
    bool records; // some firing before the target is wanted
    Parts parts;
    Trace *traces;     // from now to the target, in the order of the whole's watched probes
    uint64_t period;   // of the parts so far; 0 if it is unknown or too long
    uint64_t computed; // the most generations of any part
} Attempt;

// The watched probes that lie on one part.
typedef struct {
    ARRAY(Vec3) cells;
    ARRAY(uint32_t) places; // among the watched
} PartProbes;

static bool find_probes(const Runner *whole, const Part *part, PartProbes *probes, Error *error)
{
    for (uint32_t i = 0; i < whole->recorder.watched.count; i++) {
        const Vec3 cell = whole->options.engine_options.probes[whole->recorder.watched.items[i]];
        const Vec3 at = vec3_subtract(cell, part->box.low);
        if (circuit_get(part->circuit, at) == CELL_EMPTY)
            continue;
        if (!ARRAY_TRY_PUSH(probes->cells, error, at) || !ARRAY_TRY_PUSH(probes->places, error, i))
            return false;
    }
    return true;
}

static bool reach_target(Attempt *attempt, Runner *runner, const PartProbes *probes,
                         double deadline, Error *error)
{
    const Recorder *whole = &attempt->whole->recorder;
    for (uint32_t i = 0; i < probes->places.count; i++)
        recorder_watch(&runner->recorder, i,
                       whole->channels[whole->watched.items[probes->places.items[i]]].since);
    runner->watch_changed = true;
    while (runner_generation(runner) < attempt->target)
        if (clock_seconds() > deadline || !runner_step(runner, attempt->target, error))
            return false;

    for (size_t i = 0; i < probes->places.count; i++)
        if (!trace_append(&attempt->traces[probes->places.items[i]],
                          &runner->recorder.channels[i].trace, error))
            return false;
    attempt->period = common_period(attempt->period, runner->period);
    attempt->computed = MAX(attempt->computed, driver_computed(&runner->driver));
    return driver_read(&runner->driver, error);
}

static bool run_part(Attempt *attempt, const Part *part, const PartProbes *probes, Error *error)
{
    RunOptions options = {attempt->whole->options.choice, attempt->whole->options.engine_options};
    options.choice.cpu_only = true;
    options.choice.listener = NULL;
    options.engine_options.probes = probes->cells.items;
    options.engine_options.probe_count = probes->cells.count;

    // A cascade records no probes. Where it may be tried, it gets the larger share of the time.
    const double now = clock_seconds(), share = attempt->parts.count > 1 ? 0.25 : 0;
    const double deadline =
        probes->cells.count ? attempt->deadline : now + share * (attempt->deadline - now);
    Runner runner;
    const bool created = runner_create(&runner, part->circuit, &options, error);
    const bool reached = created && reach_target(attempt, &runner, probes, deadline, error);
    const bool current = created && driver_read(&runner.driver, error);
    runner_release(&runner);
    if (reached || !current || probes->cells.count)
        return reached;
    uint64_t period = 0;
    const bool cascaded =
        cascade_advance(part->circuit, attempt->target, &options, attempt->deadline, &period);
    attempt->period = common_period(attempt->period, period);
    return cascaded;
}

// Whatever goes wrong here, the whole can still go on.
static bool run_parts(Attempt *attempt)
{
    Error error;
    attempt->traces = memory_try(attempt->whole->recorder.watched.count, sizeof(Trace), &error);
    if (!attempt->traces ||
        !circuit_split_live(attempt->whole->driver.circuit, &attempt->parts, &error))
        return false;
    bool reached = attempt->parts.count > 1 || !attempt->records;
    for (size_t i = 0; i < attempt->parts.count && reached; i++) {
        PartProbes probes = {0};
        const Part *part = &attempt->parts.items[i];
        if (attempt->records)
            reached = find_probes(attempt->whole, part, &probes, &error);
        reached = reached && run_part(attempt, part, &probes, &error);
        ARRAY_FREE(probes.cells);
        ARRAY_FREE(probes.places);
    }
    return reached;
}

static bool adopt(const Attempt *attempt, Error *error)
{
    Runner *whole = attempt->whole;
    circuit_join_electrons(whole->driver.circuit, &attempt->parts);
    whole->advanced += attempt->target - runner_generation(whole);
    whole->driver.circuit->generation = attempt->target;
    whole->driver.computed[whole->driver.contest.running] += attempt->computed;
    driver_electrons_changed(&whole->driver);
    const uint64_t period = whole->period ? whole->period : attempt->period;
    runner_forget_cycle(whole);
    whole->period = period;

    const Recorder *recorder = &whole->recorder;
    for (size_t i = 0; i < recorder->watched.count; i++)
        if (!trace_append(&recorder->channels[recorder->watched.items[i]].trace,
                          &attempt->traces[i], error))
            return false;
    return true;
}

static void attempt_free(Attempt *attempt)
{
    for (size_t i = 0; attempt->traces && i < attempt->whole->recorder.watched.count; i++)
        trace_free(&attempt->traces[i]);
    free(attempt->traces);
    parts_free(&attempt->parts);
}

static double run_seconds(const Runner *runner)
{
    return runner->driver.step_seconds + runner->driver.setup_seconds;
}

// The seconds that an attempt may take now, or 0.
static double choose_budget(const PieceAttempts *attempts, const Runner *runner, uint64_t target)
{
    const uint64_t ahead = target - runner_generation(runner),
                   computed = driver_computed(&runner->driver);
    if (runner->options.choice.no_skip || runner->options.streams_traces || !computed)
        return 0;
    const double left = runner->driver.step_seconds / (double)computed *
                        (double)(runner->period ? MIN(ahead, runner->period) : ahead);
    if (attempts->last_cost > 0)
        return left > 2 * attempts->last_cost ? MIN(left, 2 * LARGEST_BUDGET) : 0;
    if (run_seconds(runner) < MAX(attempts->next_attempt, FIRST_BUDGET / 16))
        return 0;
    return MIN(MIN(left * BUDGET_SHARE, FIRST_BUDGET + run_seconds(runner) / 2), LARGEST_BUDGET);
}

// The last generation before any that a trace must hold.
static uint64_t last_unrecorded(const Recorder *recorder)
{
    uint64_t last = UINT64_MAX;
    for (size_t i = 0; i < recorder->watched.count; i++)
        last = MIN(last, MAX(recorder->channels[recorder->watched.items[i]].since, 1) - 1);
    return last;
}

bool pieces_try(PieceAttempts *attempts, Runner *runner, uint64_t target, Error *error)
{
    // This comes before every batch, so the probes are not gone through unless an attempt is due.
    if (choose_budget(attempts, runner, target) < FIRST_BUDGET / 16)
        return true;
    const uint64_t unrecorded = last_unrecorded(&runner->recorder);
    const bool records = unrecorded <= runner_generation(runner);
    if (!records)
        target = MIN(target, unrecorded);
    const double budget = choose_budget(attempts, runner, target);
    if (budget < FIRST_BUDGET / 16)
        return true;
    const double start = clock_seconds();
    attempts->next_attempt = 4 * run_seconds(runner);
    attempts->last_cost = 0;
    if (SPLIT_A_CELL * (double)census_wire(circuit_census(runner->driver.circuit)) > budget)
        return true;
    if (!driver_read(&runner->driver, error))
        return false;

    Attempt attempt = {runner, target, start + budget, records, .period = 1};
    const bool reached = run_parts(&attempt);
    const bool sound = !reached || adopt(&attempt, error);
    attempt_free(&attempt);
    if (reached)
        attempts->last_cost = clock_seconds() - start;
    attempts->seconds += clock_seconds() - start;
    return sound;
}
