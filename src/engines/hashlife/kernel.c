// A vector holds consecutive rows, so a cell's neighbours along y are a lane away and those along x
// a bit away. With AVX-512, a flat block stays in registers for all its generations.
#include "engines/hashlife/kernel.h"

#include "engines/vector/count.h"

enum {
    VECTORS = BLOCK_SIDE / LANES
};

#define UNROLLED _Pragma("GCC unroll 8")

static void join_rows(const uint32_t *restrict left, const uint32_t *restrict right,
                      uint64_t *restrict rows)
{
    for (size_t row = 0; row < TILE_SIDE; row++)
        rows[row] = left[row] | (uint64_t)right[row] << TILE_SIDE;
}

static bool assemble(const Tile *const quarters[4], BlockLayer *layer)
{
    for (size_t half = 0; half < 2; half++) {
        const Tile *left = quarters[2 * half], *right = quarters[2 * half + 1];
        join_rows(left->wire, right->wire, layer->wire + half * TILE_SIDE);
        join_rows(left->heads, right->heads, layer->heads + half * TILE_SIDE);
        join_rows(left->tails, right->tails, layer->tails + half * TILE_SIDE);
    }
    Bits any = {0};
    for (size_t i = 0; i < VECTORS; i++)
        any |= ((const Bits *)layer->heads)[i] | ((const Bits *)layer->tails)[i];
    return !is_zero(any);
}

static void take_middle_rows(const uint64_t *restrict rows, uint32_t *restrict middle)
{
    for (size_t row = 0; row < TILE_SIDE; row++)
        middle[row] = (uint32_t)(rows[row + TILE_SIDE / 2] >> TILE_SIDE / 2);
}

static void take_middle(const BlockLayer *layer, Tile *tile)
{
    take_middle_rows(layer->wire, tile->wire);
    take_middle_rows(layer->heads, tile->heads);
    take_middle_rows(layer->tails, tile->tails);
}

// The heads among each cell and its two neighbours along y.
INLINE Count count_along_y(const Bits *heads, size_t i)
{
    const Bits before = i > 0 ? heads[i - 1] : (Bits){0},
               after = i + 1 < VECTORS ? heads[i + 1] : (Bits){0};
    return count_bits(shift_in_before(before, heads[i]), heads[i], shift_in_after(heads[i], after));
}

INLINE Count from_left(Count count)
{
    return (Count){count.low << 1, count.high << 1};
}

INLINE Count from_right(Count count)
{
    return (Count){count.low >> 1, count.high >> 1};
}

// The new heads replace the tails.
INLINE void step_flat_once(const Bits *wire, const Bits *heads, Bits *tails, bool faces_only)
{
    UNROLLED for (size_t i = 0; i < VECTORS; i++)
    {
        const Count column = count_along_y(heads, i),
                    beside = faces_only ? single(heads[i]) : column;
        tails[i] = fire(TERNARY(FIRST_ONLY, wire[i], heads[i], tails[i]), from_left(beside), column,
                        from_right(beside));
    }
}

INLINE void step_flat(BlockLayer *layer, bool faces_only, uint32_t generations)
{
    const Bits *wire = (const Bits *)layer->wire;
    Bits planes[2][VECTORS];
    UNROLLED for (size_t i = 0; i < VECTORS; i++)
    {
        planes[0][i] = ((const Bits *)layer->heads)[i];
        planes[1][i] = ((const Bits *)layer->tails)[i];
    }
    for (uint32_t pair = 0; pair < generations / 2; pair++) {
        step_flat_once(wire, planes[0], planes[1], faces_only);
        step_flat_once(wire, planes[1], planes[0], faces_only);
    }
    const bool odd = generations % 2;
    if (odd)
        step_flat_once(wire, planes[0], planes[1], faces_only);
    UNROLLED for (size_t i = 0; i < VECTORS; i++)
    {
        ((Bits *)(odd ? layer->tails : layer->heads))[i] = planes[0][i];
        ((Bits *)(odd ? layer->heads : layer->tails))[i] = planes[1][i];
    }
}

// What a layer adds to the counts of its own cells, and to those of the layers beside it.
typedef struct {
    Count same[VECTORS], adjacent[VECTORS];
} LayerSums;

INLINE void sum_layer(const BlockLayer *layer, Neighborhood neighborhood, LayerSums *sums)
{
    const Bits *heads = (const Bits *)layer->heads;
    UNROLLED for (size_t i = 0; i < VECTORS; i++)
    {
        const Count column = count_along_y(heads, i);
        const Count square = add(column, from_left(column), from_right(column));
        const Count plus = add(column, single(heads[i] << 1), single(heads[i] >> 1));
        sums->same[i] = count_in_same(neighborhood, square, plus);
        sums->adjacent[i] = count_in_adjacent(neighborhood, square, plus, heads[i]);
    }
}

// A layer is summed before the one below it is stepped, so all can be stepped in place.
INLINE void step_deep_once(BlockLayer *layers, size_t count, Neighborhood neighborhood)
{
    static const LayerSums nothing;
    LayerSums ring[3];
    sum_layer(&layers[0], neighborhood, &ring[0]);
    for (size_t z = 0; z < count; z++) {
        if (z + 1 < count)
            sum_layer(&layers[z + 1], neighborhood, &ring[(z + 1) % 3]);
        const LayerSums *below = z > 0 ? &ring[(z - 1) % 3] : &nothing, *here = &ring[z % 3];
        const LayerSums *above = z + 1 < count ? &ring[(z + 1) % 3] : &nothing;
        const Bits *wire = (const Bits *)layers[z].wire;
        Bits *heads = (Bits *)layers[z].heads, *tails = (Bits *)layers[z].tails;
        UNROLLED for (size_t i = 0; i < VECTORS; i++)
        {
            const Bits conductors = TERNARY(FIRST_ONLY, wire[i], heads[i], tails[i]);
            tails[i] = heads[i];
            heads[i] = fire(conductors, below->adjacent[i], here->same[i], above->adjacent[i]);
        }
    }
}

static void step(BlockLayer *layers, size_t count, Neighborhood neighborhood, uint32_t generations)
{
    if (count == 1 && neighborhood == NEIGHBORS_6) {
        step_flat(layers, true, generations);
        return;
    }
    if (count == 1) {
        step_flat(layers, false, generations);
        return;
    }
    for (; generations; generations--) {
        if (neighborhood == NEIGHBORS_6)
            step_deep_once(layers, count, NEIGHBORS_6);
        else if (neighborhood == NEIGHBORS_18)
            step_deep_once(layers, count, NEIGHBORS_18);
        else
            step_deep_once(layers, count, NEIGHBORS_26);
    }
}

const BlockKernel KERNEL_NAME(block_kernel) = {assemble, step, take_middle};
