// When one cell was a head in each of the copies, and which copies thereby fail a claim.
#pragma once

#include "verify/faults/lanes.h"
#include "verify/script/claims.h"

typedef struct {
    uint64_t generation;
    Lanes lanes;
} LaneFiring;

typedef ARRAY(LaneFiring) LaneFirings; // ascending

// `generation` must not be before the last.
bool firings_add(LaneFirings *firings, uint64_t generation, Lanes lanes, Error *error);
size_t firings_count_before(const LaneFirings *firings, uint64_t generation);
void firings_drop_first(LaneFirings *firings, size_t count);
// The copies that fired from `first` to `last`.
Lanes firings_within(const LaneFirings *firings, uint64_t first, uint64_t last);
Lanes firings_failing(const LaneFirings *firings, const Claim *claim);
