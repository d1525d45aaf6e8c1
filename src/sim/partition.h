// The run loop. A partition is wire that is simulated as a unit, which is usually a whole circuit.
// It steps batches on an engine, records the probes, and skips whole cycles once it repeats.
//
// A partition of a larger circuit is also driven through inlets. Between two pulses it skips its
// own cycles. If the pulses repeat, it must in the end repeat with them, after some multiple of
// their period, and it skips those longer cycles too.
#pragma once

#include "sim/options.h"
#include "sim/period.h"
#include "sim/recorder.h"

// A dead end that is pulsed from outside, and the one cell beside it.
typedef struct {
    uint32_t far, near; // probes; the near one must be watched
    const Trace *pulses;
    bool is_two_way; // the near cell has fired for another reason, which has ended the run
} Inlet;

typedef struct {
    RunOptions options;
    Driver driver;
    Recorder recorder;
    bool watch_changed; // since the driver was told
    Batch batch;
    uint64_t advanced;      // generations, computed or skipped
    PeriodSearch own_cycle; // since it was last pulsed or edited

    ARRAY(Inlet) inlets;
    PeriodSearch driven_cycle; // its unit is 0 unless the inlets repeat
} Partition;

// Takes over `circuit`. Free `partition` whatever the result.
bool partition_create(Partition *partition, Circuit *circuit, const RunOptions *options,
                      Error *error);
void partition_free(Partition *partition);

static inline uint64_t partition_generation(const Partition *partition)
{
    return partition->driver.circuit->generation;
}

// The cells have been changed, so what was known of their future no longer holds.
void partition_forget_cycle(Partition *partition);
// Readies an engine for a run to `target`.
bool partition_start(Partition *partition, uint64_t target, Error *error);
// Takes one batch or one skip towards `target`, which must be ahead.
bool partition_step(Partition *partition, uint64_t target, Error *error);
