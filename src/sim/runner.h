// Runs one circuit forwards: it steps batches, records the probes, and skips whole cycles once the
// state has repeated. This is the inside of a Sim, which also has one for each piece that it runs
// apart.
#pragma once

#include "engines/driver.h"
#include "sim/cycle.h"
#include "sim/options.h"
#include "sim/period.h"
#include "sim/recorder.h"

typedef struct {
    RunOptions options;
    Driver driver;
    Recorder recorder;
    bool watch_changed; // since the driver was told
    Batch batch;
    uint64_t advanced; // generations, computed or skipped

    CycleFinder finder;
    PeriodCheck check;
    uint64_t period; // 0 until it is known
} Runner;

// Takes over `circuit`. Free `runner` whatever the result.
bool runner_create(Runner *runner, Circuit *circuit, const RunOptions *options, Error *error);
void runner_free(Runner *runner);
// Frees all but the circuit, which is the caller's again.
void runner_release(Runner *runner);

static inline uint64_t runner_generation(const Runner *runner)
{
    return runner->driver.circuit->generation;
}

// The cells have been changed, so what was known of their future no longer holds.
void runner_forget_cycle(Runner *runner);
// Readies an engine for a run to `target`.
bool runner_start(Runner *runner, uint64_t target, Error *error);
// Takes one batch or one skip towards `target`, which must be ahead.
bool runner_step(Runner *runner, uint64_t target, Error *error);
