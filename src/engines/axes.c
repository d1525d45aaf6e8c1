#include "engines/axes.h"

const AxisOrder axis_orders[6] = {{{0, 1, 2}}, {{0, 2, 1}}, {{1, 0, 2}},
                                  {{1, 2, 0}}, {{2, 0, 1}}, {{2, 1, 0}}};

// A loop that is always unrolled, so that a cube stays in registers.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared.
#define EACH(i, count) _Pragma("GCC unroll 8") for (size_t i = 0; i < (count); i++)

// Exchanging two axes of a cube is a transposition, which is done by exchanging the two
// off-diagonal quarters of every square of side 2, then 4, then 8.
static inline void transpose_square(WordPair *square)
{
    static const uint64_t quarters[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
    EACH (round, COUNT_OF(quarters))
        exchange_bits(square, square, (BRICK_SIDE - 1) << round, quarters[round]);
}

static inline void exchange_x_and_y(WordPair cube[BRICK_SIDE])
{
    EACH (z, BRICK_SIDE)
        transpose_square(&cube[z]);
}

static inline void exchange_y_and_z(WordPair cube[BRICK_SIDE])
{
    static const uint64_t quarters[] = {0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
    EACH (round, COUNT_OF(quarters)) {
        const size_t side = (size_t)1 << round;
        EACH (z, BRICK_SIDE)
            if (!(z & side))
                exchange_bits(&cube[z], &cube[z + side], BRICK_SIDE << round, quarters[round]);
    }
}

// Axis i becomes axis `places.axis[i]`. This is a bubble sort.
static inline void move_axes(WordPair cube[BRICK_SIDE], AxisOrder places)
{
    const uint8_t x = places.axis[AXIS_X], y = places.axis[AXIS_Y], z = places.axis[AXIS_Z];
    if (x > y)
        exchange_x_and_y(cube);
    if (MAX(x, y) > z)
        exchange_y_and_z(cube);
    if (MIN(x, y) > z)
        exchange_x_and_y(cube);
}

void brick_turn(const Brick *brick, AxisOrder order, WordPair cube[BRICK_SIDE])
{
    AxisOrder places;
    for (int place = 0; place < AXES; place++)
        places.axis[order.axis[place]] = (uint8_t)place;
    // Two layers at a time: from single words, gcc builds a pair in memory and stalls on it.
    for (int32_t layer = 0; layer < BRICK_SIDE; layer += 2) {
        WordPair low, high;
        memcpy(&low, brick->low + layer, sizeof low);
        memcpy(&high, brick->high + layer, sizeof high);
        cube[layer] = (WordPair){low[0], high[0]};
        cube[layer + 1] = (WordPair){low[1], high[1]};
    }
    move_axes(cube, places);
}

void brick_slice_flat(const Brick *brick, int axis, WordPair cube[BRICK_SIDE])
{
    WordPair low, high; // loaded whole, as in brick_turn
    memcpy(&low, brick->low, sizeof low);
    memcpy(&high, brick->high, sizeof high);
    WordPair square = {low[0], high[0]};
    if (axis == AXIS_X)
        transpose_square(&square);
    EACH (z, BRICK_SIDE)
        cube[z] = square >> BRICK_SIDE * z & 0xff;
}

void brick_set_turned_electrons(Brick *brick, AxisOrder order, const WordPair cube[BRICK_SIDE])
{
    WordPair turned[BRICK_SIDE];
    memcpy(turned, cube, sizeof turned);
    move_axes(turned, order);
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        brick_set_electrons(brick, layer, turned[layer][0], turned[layer][1]);
}
