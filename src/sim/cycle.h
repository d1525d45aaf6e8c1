// Notices when a state repeats, from fingerprints, by baby steps and giant steps.
//
// An epoch takes a fingerprint every m generations, m times, and then at m generations in a row.
// Those two sets are every distance up to m * m apart, so some pair matches for any period that
// short. The next epoch doubles m: a run of T generations takes about 4 * sqrt(T) fingerprints.
//
// A match is only a suspicion, which period.h confirms.
#pragma once

#include "base/map.h"

typedef struct {
    uint64_t next;            // the generation to sample next
    uint64_t stride, samples; // m, and how many this epoch has taken
    Map seen;                 // fingerprint -> generation + 1
} CycleFinder;

// Forgets everything, and starts sampling at generation `first`.
void cycle_restart(CycleFinder *finder, uint64_t first, uint64_t stride);
void cycle_free(CycleFinder *finder);
// Returns how many generations ago the fingerprint was last seen, or 0.
uint64_t cycle_sample(CycleFinder *finder, uint64_t generation, uint64_t fingerprint);
