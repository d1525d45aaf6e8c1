// Runs a circuit for the builder's own purposes: on one thread, with every port watched.
#pragma once

#include "sim/sim.h"

enum {
    BENCH_FEW_ROWS = 4,
    BENCH_LONE_INPUTS = 32,
    // Work is electrons times generations. These take a few seconds, and some fifteen.
    BENCH_LITTLE_WORK = 500 * 1000 * 1000,
    BENCH_MUCH_WORK = 4 * BENCH_LITTLE_WORK,
};

typedef struct {
    Pool *pool;
    Sim *sim;
} Bench;

SimOptions bench_options(Pool *pool);
// How many of so many rows it can run with so much work, which may be none. A full bank is what
// takes long, since all its electrons are always under way.
size_t bench_affordable_rows(const Circuit *circuit, size_t wanted, uint64_t work);
// Patterns of inputs with which to try a circuit out. Pattern 0 is no input and pattern 1 all of
// them. Then each of the first BENCH_LONE_INPUTS comes alone, and after that some come together.
bool bench_pattern_has(size_t inputs, size_t pattern, size_t input);
// It copies the circuit. Free `bench` whatever the result.
bool bench_open(Bench *bench, const Circuit *circuit, Error *error);
void bench_close(Bench *bench);
// Makes a port a head, unless it is one or has just been one.
bool bench_pulse(const Bench *bench, size_t port, Error *error);
