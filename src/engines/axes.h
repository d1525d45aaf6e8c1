// An engine may take the circuit's axes in any order, since the rule is the same along each.
#pragma once

#include "circuit/circuit.h"

// An engine's axes, as axes of the circuit.
typedef struct {
    uint8_t axis[AXES];
} AxisOrder;

// The circuit's own order comes first.
extern const AxisOrder axis_orders[6];

static inline Vec3 axis_order_apply(AxisOrder order, Vec3 v)
{
    return vec3(v.on[order.axis[0]], v.on[order.axis[1]], v.on[order.axis[2]]);
}

// The same 64 cells in two planes, side by side, so that one instruction moves both.
typedef uint64_t WordPair __attribute__((vector_size(16)));

// Exchanges some bits of `*far` with those `distance` higher in `*near`. Every transposition of a
// bit matrix is made of this step.
static inline void exchange_bits(WordPair *near, WordPair *far, int32_t distance, uint64_t bits)
{
    const WordPair differing = (*near >> distance ^ *far) & bits;
    *near ^= differing << distance;
    *far ^= differing;
}

// The brick's low and high planes, with their axes in that order.
void brick_turn(const Brick *brick, AxisOrder order, WordPair cube[BRICK_SIDE]);
// The same, but faster, for a brick of a flat circuit and the order that ends with z and `axis`.
void brick_slice_flat(const Brick *brick, int axis, WordPair cube[BRICK_SIDE]);
// Replaces a brick's electrons by heads and tails whose axes are in that order.
void brick_set_turned_electrons(Brick *brick, AxisOrder order, const WordPair cube[BRICK_SIDE]);
