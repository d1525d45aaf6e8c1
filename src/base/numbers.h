// Small pieces of arithmetic.
#pragma once

#include <stdint.h>

static inline uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// The least common multiple of two periods. 0 stands for one that is unknown or too long.
static inline uint64_t common_period(uint64_t a, uint64_t b)
{
    uint64_t multiple;
    if (!a || !b || __builtin_mul_overflow(a / common_divisor(a, b), b, &multiple))
        return 0;
    return multiple <= INT64_MAX ? multiple : 0;
}

// The side of the least square that holds `area`, which must be small.
static inline uint64_t square_root_up(uint64_t area)
{
    uint64_t side = 0;
    while (side * side < area)
        side++;
    return side;
}
