// Seeded random numbers, the same on every machine.
#pragma once

#include "base/map.h"

// All zeroes is a valid seed.
typedef struct {
    uint64_t counter;
} Random;

static inline uint64_t random_next(Random *random)
{
    random->counter += UINT64_C(0x9e3779b97f4a7c15);
    return hash_mix(random->counter);
}
