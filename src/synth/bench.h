// Runs a circuit for the builder's own purposes: on one thread, with every port watched.
#pragma once

#include "sim/sim.h"

typedef struct {
    Pool *pool;
    Sim *sim;
} Bench;

SimOptions bench_options(Pool *pool);
// It copies the circuit. Free `bench` whatever the result.
bool bench_open(Bench *bench, const Circuit *circuit, Error *error);
void bench_close(Bench *bench);
// Makes a port a head, unless it is one or has just been one.
bool bench_pulse(const Bench *bench, size_t port, Error *error);
