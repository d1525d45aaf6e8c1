// Takes a chain of stages, such as a ripple counter, any distance ahead.
//
// A counter of 32 bits does not repeat for 10^11 generations, and HashLife can stride only as far
// as a signal needs to cross it. But each stage hears of the one before through a single wire, and
// says nothing back. So the circuit is divided at its bridges, and each stage is run to the target
// by itself, driven by the pulse trains that its neighbours send. A stage whose input changes is
// run again, until none does:
//
//     clock --38--> bit 0 --76--> bit 1 --152--> bit 2 ...      (periods of the trains)
//
// If every bridge then carries signals one way only, both of its sides agree on its two cells at
// every generation, and the stages together are exactly the whole. A bridge that is used both ways,
// or too busily, is left whole in the next attempt.
#pragma once

#include "sim/options.h"

// Fails, with the circuit as it was, if it cannot get there by the deadline. `*period` receives the
// smallest period, or 0 if a stage has not begun to repeat.
bool cascade_advance(Circuit *circuit, uint64_t target, const RunOptions *options, double deadline,
                     uint64_t *period);
