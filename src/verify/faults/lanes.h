// One bit for each of the copies of a circuit that are stepped together.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LANE_COUNT = 512,
    LANE_WORDS = LANE_COUNT / 64,
};

typedef struct {
    uint64_t words[LANE_WORDS];
} Lanes;

#define LANES_NONE ((Lanes){{0}})
#define LANES_ALL lanes_not(LANES_NONE)

static inline Lanes lanes_not(Lanes a)
{
    for (size_t i = 0; i < LANE_WORDS; i++)
        a.words[i] = ~a.words[i];
    return a;
}

static inline Lanes lanes_and(Lanes a, Lanes b)
{
    for (size_t i = 0; i < LANE_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

static inline Lanes lanes_or(Lanes a, Lanes b)
{
    for (size_t i = 0; i < LANE_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline Lanes lanes_xor(Lanes a, Lanes b)
{
    for (size_t i = 0; i < LANE_WORDS; i++)
        a.words[i] ^= b.words[i];
    return a;
}

static inline Lanes lanes_without(Lanes a, Lanes b)
{
    return lanes_and(a, lanes_not(b));
}

static inline bool lanes_any(Lanes a)
{
    uint64_t any = 0;
    for (size_t i = 0; i < LANE_WORDS; i++)
        any |= a.words[i];
    return any != 0;
}

static inline size_t lanes_count(Lanes a)
{
    size_t count = 0;
    for (size_t i = 0; i < LANE_WORDS; i++)
        count += (size_t)__builtin_popcountll(a.words[i]);
    return count;
}

static inline bool lanes_has(const Lanes *a, size_t lane)
{
    return a->words[lane / 64] >> lane % 64 & 1;
}

static inline void lanes_add(Lanes *a, size_t lane)
{
    a->words[lane / 64] |= UINT64_C(1) << lane % 64;
}

// Adds one to the count of each lane that is set.
static inline void lanes_tally(Lanes a, uint64_t counts[LANE_COUNT])
{
    for (size_t i = 0; i < LANE_WORDS; i++)
        for (uint64_t word = a.words[i]; word; word &= word - 1)
            counts[i * 64 + (size_t)__builtin_ctzll(word)]++;
}

static inline Lanes lanes_outside(const uint64_t counts[LANE_COUNT], uint64_t least, uint64_t most)
{
    Lanes outside = LANES_NONE;
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        if (counts[lane] < least || counts[lane] > most)
            lanes_add(&outside, lane);
    return outside;
}
