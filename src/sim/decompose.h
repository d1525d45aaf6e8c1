// Takes a circuit far ahead by running its partitions apart.
//
// Ten small clocks may not repeat together for 10^12 generations, though each repeats after a few
// dozen. So each separate piece of wire is a partition, and skips its own cycles.
//
// A ripple counter is one piece, but each of its bits hears of the one before through a single
// wire, and says nothing back. So a piece may be divided further, at its bridges. Each partition is
// run to the target by itself, driven by the pulses that its neighbours have sent. If a neighbour
// is run later and sends more, the partition is run again.
//
//     clock --38--> bit 0 --76--> bit 1 --152--> bit 2 ...      (periods of the pulses)
//
// If every bridge then carries signals one way only, both of its sides agree on its two cells at
// every generation, and the partitions together are exactly the whole. A bridge that is used both
// ways, or too busily, is left uncut in the next attempt.
#pragma once

#include "sim/partition.h"

// Takes `whole` to the target, traces and all, or leaves it as it was if that cannot be done by the
// deadline.
bool decompose_advance(Partition *whole, uint64_t target, double deadline, Error *error);
// The same, if the selector finds that an attempt is due.
bool decompose_try(Partition *whole, uint64_t target, Error *error);
