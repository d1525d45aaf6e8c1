// Counting heads, a vector of cells at a time. A count is bit-sliced: each of its two bits is a
// vector of its own. glsl/step/rule.glsl explains why two bits are enough.
#pragma once

#include "circuit/cell.h"
#include "engines/vector/bits.h"

#define ODD(a, b, c) ((a) ^ ((b) ^ (c)))
#define ANY(a, b, c) ((a) | ((b) | (c)))
#define ALL(a, b, c) ((a) & (b) & (c))
#define MAJORITY(a, b, c) (((b) & (c)) | ((a) & ((b) | (c))))
#define CARRY(a, b, c) (((b) & (c)) | ((a) & ((b) ^ (c)))) // MAJORITY, sharing work with ODD
#define FIRST_ONLY(a, b, c) ((a) & ~((b) | (c)))
#define FIRST_OR_BOTH(a, b, c) ((a) | ((b) & (c)))
#define FIRST_OR_ONE(a, b, c) ((a) | ((b) ^ (c)))
#define FIRST_AND_ONE(a, b, c) ((a) & ((b) ^ (c)))
#define FIRST_NOT_BOTH(a, b, c) ((a) & ~((b) & (c)))
#define COMPLETES(a, b, c) (((a) ^ (b)) & ~((c) & ~(b))) // b ? not a : a and not c

typedef struct {
    Bits low, high; // saturates at 3
} Count;

INLINE Count count_bits(Bits a, Bits b, Bits c)
{
    return (Count){TERNARY(ODD, a, b, c), TERNARY(CARRY, a, b, c)};
}

INLINE Count single(Bits bits)
{
    return (Count){.low = bits};
}

// Half of the work is on `b` and `c` alone, and two sums that share them do it once.
INLINE Count add(Count a, Count b, Count c)
{
    const Bits odd = b.low ^ c.low, any_high = b.high | c.high;
    const Bits two = TERNARY(FIRST_OR_BOTH, any_high, b.low, c.low);
    const Bits three = any_high & TERNARY(FIRST_OR_BOTH, b.low | c.low, b.high, c.high);
    const Bits carry = TERNARY(FIRST_OR_BOTH, two, a.low, odd);
    const Bits full = TERNARY(FIRST_OR_BOTH, three, a.high, carry);
    return (Count){TERNARY(FIRST_OR_ONE, full, a.low, odd), a.high | carry};
}

// The conductors where the three counts add up to 1 or 2: there are ones or twos but not both, and
// neither three ones nor two twos.
INLINE Bits fire(Bits conductors, Count a, Count b, Count c)
{
    const Bits few = TERNARY(FIRST_ONLY, conductors, TERNARY(ALL, a.low, b.low, c.low),
                             TERNARY(MAJORITY, a.high, b.high, c.high));
    return TERNARY(FIRST_AND_ONE, few, TERNARY(ANY, a.low, b.low, c.low),
                   TERNARY(ANY, a.high, b.high, c.high));
}

// As `fire`, for two rows that share `b` and `c`: most of the work is on those alone, and is done
// once. If they add up to 1 or 2 and `a` is even, `a` must be 0. Otherwise `a` must be 1 or 2, and
// they must add up to less than 2.
INLINE Bits fire_in_pair(Bits conductors, Count a, Count b, Count c)
{
    const Bits any_high = b.high | c.high;
    const Bits several = TERNARY(FIRST_OR_BOTH, any_high, b.low, c.low);
    const Bits few = TERNARY(FIRST_NOT_BOTH, any_high ^ (b.low | c.low), b.high, c.high);
    const Bits needs_none = few & ~a.low;
    return conductors & TERNARY(COMPLETES, a.low ^ a.high, needs_none, several);
}

// A cell's neighbours lie in three parallel planes. In each, `square` counts the 3x3 cells around
// it, `plus` those without the corners, and `middle` is the one in line with it. These pick what
// the cell's own plane adds to its count, and what a plane beside it adds.
INLINE Count count_in_same(Neighborhood neighborhood, Count square, Count plus)
{
    return neighborhood == NEIGHBORS_6 ? plus : square;
}

INLINE Count count_in_adjacent(Neighborhood neighborhood, Count square, Count plus, Bits middle)
{
    if (neighborhood == NEIGHBORS_6)
        return single(middle);
    return neighborhood == NEIGHBORS_18 ? plus : square;
}
