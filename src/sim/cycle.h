// Notices when the state repeats, by baby steps and giant steps.
//
// An epoch takes a fingerprint every m generations, m times, and then at m generations in a row.
// Those two sets are every distance up to m * m apart, so some pair matches for any period that
// short. The next epoch doubles m: a run of T generations takes about 4 * sqrt(T) fingerprints.
//
// A match at distance D only says where to look. The state is copied, and compared cell for cell
// at each divisor of D in turn; the first that is equal is the exact smallest period.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    uint64_t period; // 0 until it is known
    uint64_t next;   // the generation to observe next; UINT64_MAX once the period is known

    uint64_t stride, samples; // m, and how many this epoch has taken
    Map seen;                 // fingerprint -> generation + 1

    Circuit *anchor; // the copy, while a match is being confirmed
    uint64_t anchor_fingerprint, distance;
} CycleFinder;

// Forgets everything, and starts observing at generation `first`.
void cycle_restart(CycleFinder *finder, uint64_t first, uint64_t stride);
void cycle_free(CycleFinder *finder);

// At generation `next`: whether cycle_observe will look at the cells.
bool cycle_needs_cells(const CycleFinder *finder, uint64_t fingerprint);
void cycle_observe(CycleFinder *finder, uint64_t fingerprint, const Circuit *circuit);

// The smallest divisor of `number` above `divisor`, which must be less than `number`.
uint64_t next_divisor(uint64_t number, uint64_t divisor);
