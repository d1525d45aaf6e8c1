// A pulse train: a few firings, of which the last ones may repeat for ever.
#pragma once

#include "base/array.h"

// All zeroes is silence.
typedef struct {
    ARRAY(uint64_t) firings; // generations, ascending
    size_t repeated;         // how many of them, at the end
    uint64_t period;         // 0 if none are
} Train;

// The first firing from `since` on, or UINT64_MAX.
uint64_t train_next(const Train *train, uint64_t since);
// After this generation it is periodic, or silent.
uint64_t train_settled(const Train *train);
bool train_equal(const Train *a, const Train *b);
