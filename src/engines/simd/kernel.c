// The WireWorld rule on vectors of cells. The build
// enables an instruction set and names it in INSTRUCTION_SET. Everything is inlined into one loop
// for each neighbourhood, where the sums that it does not use disappear.
#include "engines/simd/kernel.h"

#include "engines/vector/count.h"

// A loop of one or two turns that is always unrolled, so that the arrays it indexes stay in
// registers.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared.
#define EACH(i, count) _Pragma("GCC unroll 2") for (ptrdiff_t i = 0; i < 2; i++) if (i < (count))

enum {
    PARITIES = 2
};

// The planes at one group, with strides in vectors, and the constants that the loop is built for.
typedef struct {
    const Bits *wire, *heads;
    Bits *tails;
    ptrdiff_t group_stride, layer_stride;
    Neighborhood neighborhood;
    ptrdiff_t layers; // stepped at once
} Walk;

typedef struct {
    Bits cells[PARITIES];
    Count sums[PARITIES]; // along b
} Line;

INLINE Line sum_line(const Walk *walk, ptrdiff_t at)
{
    const Bits even = walk->heads[at], odd = walk->heads[at + 1];
    const Bits before = shift_in_before(walk->heads[at + 1 - walk->group_stride], odd);
    const Bits after = shift_in_after(even, walk->heads[at + walk->group_stride]);
    return (Line){{even, odd}, {count_bits(before, even, odd), count_bits(after, even, odd)}};
}

// What one strip adds to the counts of cells in the same strip, and in the strips beside it.
typedef struct {
    Count same[SIMD_LAYERS_AT_ONCE][PARITIES], adjacent[SIMD_LAYERS_AT_ONCE][PARITIES];
} Section;

INLINE Section sum_strip(const Walk *walk, ptrdiff_t at)
{
    const bool flat = walk->layers == 1;
    const Line inner[] = {sum_line(walk, at), sum_line(walk, flat ? at : at + walk->layer_stride)};
    Section section = {0};
    EACH (layer, walk->layers) {
        const Line *own = &inner[layer], *other = &inner[1 - layer];
        const Line outer = flat ? *own : sum_line(walk, at + (layer ? 2 : -1) * walk->layer_stride);
        EACH (i, PARITIES) {
            const Count square =
                flat ? own->sums[i] : add(outer.sums[i], inner[0].sums[i], inner[1].sums[i]);
            const Count plus =
                flat ? own->sums[i]
                     : add(own->sums[i], single(outer.cells[i]), single(other->cells[i]));
            section.same[layer][i] = count_in_same(walk->neighborhood, square, plus);
            section.adjacent[layer][i] =
                count_in_adjacent(walk->neighborhood, square, plus, own->cells[i]);
        }
    }
    return section;
}

// Returns the union of `any` and the new heads.
INLINE Bits step_strip(const Walk *walk, ptrdiff_t strip, const Section *before,
                       const Section *here, const Section *after, Bits any)
{
    EACH (layer, walk->layers) {
        Bits next[PARITIES];
        EACH (i, PARITIES) {
            const ptrdiff_t at = strip + layer * walk->layer_stride + i;
            const Bits conductors =
                TERNARY(FIRST_ONLY, walk->wire[at], walk->heads[at], walk->tails[at]);
            next[i] = fire(conductors, before->adjacent[layer][i], here->same[layer][i],
                           after->adjacent[layer][i]);
            walk->tails[at] = next[i];
        }
        any = TERNARY(ANY, any, next[0], next[1]);
    }
    return any;
}

INLINE Bits step_group(const Walk *walk, ptrdiff_t first)
{
    const ptrdiff_t last = first + walk->group_stride - PARITIES;
    const Section final = sum_strip(walk, last);
    // Past either end lies the strip at the other end, one bit along.
    Section here = sum_strip(walk, first), before = final, beyond = here;
    EACH (layer, walk->layers) {
        EACH (i, PARITIES) {
            Count *low_end = &before.adjacent[layer][i], *high_end = &beyond.adjacent[layer][i];
            *low_end = (Count){low_end->low << 1, low_end->high << 1};
            *high_end = (Count){high_end->low >> 1, high_end->high >> 1};
        }
    }
    Bits any = {0};
    for (ptrdiff_t strip = first; strip < last; strip += PARITIES) {
        const Section after = strip + PARITIES == last ? final : sum_strip(walk, strip + PARITIES);
        any = step_strip(walk, strip, &before, &here, &after, any);
        before = here;
        here = after;
    }
    return step_strip(walk, last, &before, &here, &beyond, any);
}

INLINE uint64_t step_tiles(const SimdStep *step, size_t band, uint64_t tiles,
                           Neighborhood neighborhood, ptrdiff_t layers)
{
    const SimdShape *shape = step->shape;
    const Walk walk = {(const Bits *)step->wire,
                       (const Bits *)step->heads,
                       (Bits *)step->tails,
                       (ptrdiff_t)shape->strips * PARITIES,
                       (ptrdiff_t)shape->layer_stride / LANES,
                       neighborhood,
                       layers};
    uint64_t live = 0;
    for (; tiles; tiles &= tiles - 1) {
        const SimdTile tile = simd_tile(shape, band, (size_t)__builtin_ctzll(tiles));
        Bits any = {0};
        for (size_t c = tile.c; c < tile.c_end; c += (size_t)layers) {
            const ptrdiff_t end = (ptrdiff_t)(simd_word(shape, tile.b_end, c) / LANES);
            for (ptrdiff_t group = (ptrdiff_t)(simd_word(shape, tile.b, c) / LANES); group < end;
                 group += walk.group_stride)
                any |= step_group(&walk, group);
        }
        live |= is_zero(any) ? 0 : tiles & -tiles;
    }
    return live;
}

static uint64_t step_band(const SimdStep *step, size_t band, uint64_t tiles)
{
    if (step->shape->flat)
        return step->neighborhood == NEIGHBORS_6 ? step_tiles(step, band, tiles, NEIGHBORS_6, 1)
                                                 : step_tiles(step, band, tiles, NEIGHBORS_26, 1);
    if (step->neighborhood == NEIGHBORS_6)
        return step_tiles(step, band, tiles, NEIGHBORS_6, SIMD_LAYERS_AT_ONCE);
    if (step->neighborhood == NEIGHBORS_18)
        return step_tiles(step, band, tiles, NEIGHBORS_18, SIMD_LAYERS_AT_ONCE);
    return step_tiles(step, band, tiles, NEIGHBORS_26, SIMD_LAYERS_AT_ONCE);
}

const SimdKernel KERNEL_NAME(simd_kernel) = {LANES, step_band};
