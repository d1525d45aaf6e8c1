// Finds the period of a running circuit, in two steps.
//
// First it looks for two equal fingerprints, by baby steps and giant steps. An epoch takes a
// fingerprint every m generations, m times, and then at m generations in a row. Those two sets are
// every distance up to m * m apart, so some pair matches for any period that short. The next epoch
// doubles m, and so a run of T generations takes about 4 * sqrt(T) fingerprints.
//
// A match only suggests a multiple of the period. So the state is then copied, and compared cell
// for cell at each divisor of that multiple in turn. The first that is equal is the period.
#pragma once

#include "engines/driver.h"

typedef struct {
    uint64_t next;   // the generation to look at next
    uint64_t period; // 0 until it is known
    uint64_t since;  // a generation whose state has recurred

    uint64_t unit;                // only multiples of this are considered
    uint64_t giant_step, samples; // m, in units, and how many fingerprints this epoch has taken
    Map seen;                     // fingerprint -> generation + 1
    Circuit *anchor;              // the copy, while it is being compared
    uint64_t multiple;            // in units
} PeriodSearch;

// Forgets everything. The first fingerprint will be that of generation `first`.
void period_search_restart(PeriodSearch *search, uint64_t first, uint64_t unit,
                           uint64_t giant_step);
void period_search_free(PeriodSearch *search);

// Does nothing before generation `next`, or once the period is known.
bool period_search_look(PeriodSearch *search, Driver *driver, Error *error);
// The present state is believed to recur after so many generations.
bool period_search_suspect(PeriodSearch *search, Driver *driver, uint64_t distance, Error *error);
// The present state is that of `period` generations ago, and of none since. With 0 the search goes
// on.
void period_search_conclude(PeriodSearch *search, uint64_t now, uint64_t period);
