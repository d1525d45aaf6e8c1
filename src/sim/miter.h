// Two copies of a circuit, of which one is pulsed and the other is left alone. Whatever differs
// between them is the response to that pulse.
#pragma once

#include "sim/sim.h"

typedef struct {
    Circuit *start;        // the state in which pulses are given
    Sim *pulsed, *resting; // they watch every port
} Miter;

// Takes over `circuit`, and runs it on to a multiple of `cycle`, which may be 0. Free `miter`
// whatever the result.
bool miter_create(Miter *miter, Circuit *circuit, uint64_t cycle, SimOptions options, Error *error);
void miter_free(Miter *miter);

// Takes the pulsed copy back to the start, and pulses these ports.
bool miter_pulse(const Miter *miter, const uint32_t *ports, size_t count, Error *error);
// The first generation after the start in which a port differs, or UINT64_MAX.
uint64_t miter_first_change(const Miter *miter, size_t port);
