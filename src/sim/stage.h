// Runs one stage of a cascade by itself, driven by pulse trains.
//
// Between two pulses it skips its own short cycles. If its inputs repeat, so must it in the end,
// after some multiple of their period. That longer cycle is skipped too, and is the period of its
// outputs.
#pragma once

#include "sim/options.h"
#include "sim/train.h"

// Where a bridge leaves the stage. The far cell is in the stage's circuit too, as a dead end.
typedef struct {
    Vec3 near, far;
    const Train *input; // when the far cell is pulsed
    Train output;       // when the near cell fires for any other reason
    bool overflowed;    // it fires too often to list
} Terminal;

typedef struct {
    Terminal *terminals;
    size_t terminal_count;
    uint64_t target;
    double deadline;
    uint64_t cycle; // receives the period of the driven stage, or 0 if it was not reached
} StageRun;

// Leaves `circuit` with its cells at the target, whatever its generation then says, and fills the
// terminals' outputs, which the caller frees. Fails if time or memory is out, or one has
// overflowed.
bool stage_run(Circuit *circuit, StageRun *run, const RunOptions *options);
