// Questions about a circuit's future. A copy does the running, so the test's own state stays put.
// `options` are those of `sim`.
#pragma once

#include "sim/sim.h"

// The period that the circuit has `wait` generations from now, if that divides `multiple`.
// Otherwise it is another number: the period where that is known, or 0.
bool lookahead_period(Sim *sim, SimOptions options, uint64_t wait, uint64_t multiple,
                      uint64_t *period, Error *error);
// The port's first firing after now and up to generation `last`, or UINT64_MAX.
bool lookahead_firing(Sim *sim, SimOptions options, size_t port, uint64_t last, uint64_t *firing,
                      Error *error);
