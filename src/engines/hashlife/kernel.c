// A cell's neighbours along x are a bit away, and those along y a strip away. With AVX-512 a strip
// is one vector.
#include "engines/hashlife/kernel.h"

#include "engines/vector/count.h"

enum {
    VECTORS = BLOCK_SIDE / LANES,
    STRIP_VECTORS = BLOCK_STRIP_ROWS / LANES,
};

#define UNROLLED _Pragma("GCC unroll 8")

// One strip of a tile, or half of one of a block.
typedef uint64_t Rows __attribute__((vector_size(TILE_STRIP_ROWS * 8), aligned(8), may_alias));

#define LOWER_HALF UINT64_C(0xffffffff)

static bool assemble(const Tile *const quarters[4], BlockLayer *layer)
{
    Rows electrons = {0};
    for (size_t half = 0; half < 2; half++) {
        const Rows *left = (const Rows *)quarters[2 * half]->rows,
                   *right = (const Rows *)quarters[2 * half + 1]->rows;
        for (size_t strip = 0; strip < STRIPS; strip++) {
            const Rows low = (left[strip] & LOWER_HALF) | right[strip] << TILE_SIDE,
                       high = left[strip] >> TILE_SIDE | (right[strip] & ~LOWER_HALF);
            ((Rows *)layer->wire)[2 * strip + half] = low | high;
            ((Rows *)layer->heads)[2 * strip + half] = low & ~high;
            ((Rows *)layer->tails)[2 * strip + half] = high & ~low;
            electrons |= low ^ high;
        }
    }
    return (electrons[0] | electrons[1] | electrons[2] | electrons[3]) != 0;
}

static void take_middle(const BlockLayer *layer, Tile *tile)
{
    const int32_t margin = TILE_SIDE / 2;
    for (int32_t strip = 0; strip < STRIPS; strip++) {
        const size_t first = block_row(margin + strip);
        const Rows wire = *(const Rows *)(layer->wire + first);
        const Rows low = wire & ~*(const Rows *)(layer->tails + first),
                   high = wire & ~*(const Rows *)(layer->heads + first);
        ((Rows *)tile->rows)[strip] = (low >> margin & LOWER_HALF) | (high << margin & ~LOWER_HALF);
    }
}

typedef struct {
    Bits heads;
    Count count; // with their two neighbours along x
} Line;

// Three cells hold one or two heads unless they are all alike, and one comparison of neighbours
// serves both sides.
INLINE Line sum_line(Bits heads)
{
    const Bits left = heads << 1, unlike_left = heads ^ left, unlike_right = unlike_left >> 1;
    const Bits odd = left ^ unlike_right;
    return (Line){heads, {odd, odd ^ (unlike_left | unlike_right)}};
}

// A vector of rows, and the rows before and after each.
typedef struct {
    Line before, here, after;
} Lines;

// Visits the vectors that lie at one place in each strip. Past either end lies the strip at the
// other end, one lane along.
typedef struct {
    const Bits *heads;
    Lines lines;
    Bits beyond;
} Walk;

INLINE Walk begin_walk(const Bits *heads, size_t place)
{
    const Bits *first = heads + place, *last = first + VECTORS - STRIP_VECTORS, none = {0};
    const Bits before = shift_in_before(place > 0 ? last[-1] : none, *last),
               beyond = shift_in_after(*first, place + 1 < STRIP_VECTORS ? first[1] : none);
    return (Walk){first, {.here = sum_line(before), .after = sum_line(*first)}, beyond};
}

// The strips must be taken in order.
INLINE Lines walk_to(Walk *walk, size_t strip)
{
    const Line next =
        sum_line(strip + 1 < STRIPS ? walk->heads[(strip + 1) * STRIP_VECTORS] : walk->beyond);
    walk->lines = (Lines){walk->lines.here, walk->lines.after, next};
    return walk->lines;
}

INLINE Bits fire_flat(Bits conductors, Lines lines, size_t strip, bool faces_only)
{
    const Count before = lines.before.count, here = lines.here.count, after = lines.after.count;
    if (faces_only)
        return fire(conductors, single(lines.before.heads), here, single(lines.after.heads));
    return strip % 2 ? fire_in_pair(conductors, after, before, here)
                     : fire_in_pair(conductors, before, here, after);
}

// The new heads replace the tails.
INLINE void step_flat_once(const Bits *wire, const Bits *heads, Bits *tails, bool faces_only)
{
    UNROLLED for (size_t place = 0; place < STRIP_VECTORS; place++)
    {
        Walk walk = begin_walk(heads, place);
        UNROLLED for (size_t strip = 0; strip < STRIPS; strip++)
        {
            const size_t i = strip * STRIP_VECTORS + place;
            tails[i] = fire_flat(TERNARY(FIRST_ONLY, wire[i], heads[i], tails[i]),
                                 walk_to(&walk, strip), strip, faces_only);
        }
    }
}

INLINE void step_flat(BlockLayer *layer, bool faces_only, uint32_t generations)
{
    Bits *heads = (Bits *)layer->heads, *tails = (Bits *)layer->tails;
    for (uint32_t i = 0; i < generations; i++) {
        step_flat_once((const Bits *)layer->wire, heads, tails, faces_only);
        Bits *next = tails;
        tails = heads;
        heads = next;
    }
    for (size_t i = 0; i < VECTORS && generations % 2; i++) {
        const Bits head = heads[i];
        heads[i] = tails[i];
        tails[i] = head;
    }
}

// What a layer adds to the counts of its own cells, and to those of the layers beside it.
typedef struct {
    Count same[VECTORS], adjacent[VECTORS];
} LayerSums;

INLINE void sum_layer(const BlockLayer *layer, Neighborhood neighborhood, LayerSums *sums)
{
    for (size_t place = 0; place < STRIP_VECTORS; place++) {
        Walk walk = begin_walk((const Bits *)layer->heads, place);
        UNROLLED for (size_t strip = 0; strip < STRIPS; strip++)
        {
            const Lines lines = walk_to(&walk, strip);
            const Count square = add(lines.before.count, lines.here.count, lines.after.count);
            const Count plus =
                add(lines.here.count, single(lines.before.heads), single(lines.after.heads));
            const size_t i = strip * STRIP_VECTORS + place;
            sums->same[i] = count_in_same(neighborhood, square, plus);
            sums->adjacent[i] = count_in_adjacent(neighborhood, square, plus, lines.here.heads);
        }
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
