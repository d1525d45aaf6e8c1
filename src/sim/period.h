// Finds the period of a running circuit, in two steps.
//
// First it looks for two equal fingerprints, by baby steps and giant steps. An epoch takes a
// fingerprint every m baby steps, m times, and then at m in a row. Those two sets are
// every distance up to m * m apart, so some pair matches for any period that short. The next epoch
// doubles m, and so a run of T baby steps takes about 4 * sqrt(T) fingerprints.
//
// A match only suggests a multiple of the period. So the state is then copied, and compared cell
// for cell at some divisors of that multiple, as narrowing.h tells.
#pragma once

#include "base/narrowing.h"
#include "engines/driver.h"

typedef struct {
    uint64_t unit;  // generations; only multiples of this are considered as the period
    uint64_t baby;  // units; a period that is a multiple of this is found soonest
    uint64_t giant; // m, in baby steps
} PeriodSteps;

typedef struct {
    uint64_t next;   // the generation to look at next
    uint64_t period; // 0 until it is known
    uint64_t since;  // a generation whose state has recurred

    PeriodSteps steps;
    uint64_t samples;    // how many fingerprints this epoch has taken
    Map seen;            // fingerprint -> generation + 1
    Circuit *anchor;     // the copy, while it is being compared
    uint64_t last_equal; // the latest generation known to have its cells
    Narrowing narrowing; // in units
} PeriodSearch;

// Forgets everything. The first fingerprint will be that of generation `first`.
void period_search_restart(PeriodSearch *search, uint64_t first, PeriodSteps steps);
void period_search_free(PeriodSearch *search);

// Does nothing before generation `next`, or once the period is known.
bool period_search_look(PeriodSearch *search, Driver *driver, Error *error);
// The present state is believed to recur after so many generations.
bool period_search_suspect(PeriodSearch *search, Driver *driver, uint64_t distance, Error *error);
// The present state is that of `period` generations ago, and of none since. With 0 the search goes
// on.
void period_search_conclude(PeriodSearch *search, uint64_t now, uint64_t period);
