// The WireWorld rule on a vector of cells; glsl/rule.glsl explains the counting. The build names
// the function in KERNEL, and enables the instruction set.
#include "engines/simd_kernel.h"

#include <string.h>

#ifndef KERNEL
#define KERNEL simd_kernel_portable
#endif

// A vector wider than the hardware's is split badly, so each set has its own width.
#if defined(__AVX512F__)
#include <immintrin.h>
enum {
    LANES = 8
};
#elif defined(__AVX2__)
#include <immintrin.h>
enum {
    LANES = 4
};
#else
enum {
    LANES = 2
};
#endif

typedef uint64_t Bits __attribute__((vector_size(LANES * sizeof(uint64_t))));

// Any bitwise function of three inputs is one AVX-512 instruction, but compilers seldom find the
// best grouping. Applying the function to three magic bytes gives the instruction its truth table.
#if defined(__AVX512F__)
#define TERNARY(f, a, b, c)                                                                        \
    ((Bits)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c),                     \
                                     f(0xf0, 0xcc, 0xaa) & 0xff))
#else
#define TERNARY(f, a, b, c) f(a, b, c)
#endif

#define ODD(a, b, c) ((a) ^ (b) ^ (c))
#define ANY(a, b, c) ((a) | (b) | (c))
#define MAJORITY(a, b, c) (((a) & (b)) | ((c) & ((a) ^ (b))))
#define EXACTLY_ONE(a, b, c) ((((a) ^ (b)) & ~(c)) | (~((a) | (b)) & (c)))
#define FIRST_ONLY(a, b, c) ((a) & ~((b) | (c)))
#define FIRST_OR_BOTH(a, b, c) ((a) | ((b) & (c)))
#define BOTH_UNLESS_THIRD(a, b, c) ((a) & (b) & ~(c))

// Everything is inlined into one loop for each neighbourhood, where unused sums disappear.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 4")

typedef struct {
    Bits low, high; // saturates at 3
} Count;

INLINE Bits load(const uint64_t *words)
{
    Bits bits;
    memcpy(&bits, words, sizeof bits);
    return bits;
}

INLINE bool is_zero(Bits bits)
{
#if defined(__AVX512F__)
    return !_mm512_test_epi64_mask((__m512i)bits, (__m512i)bits);
#elif defined(__AVX2__)
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return !(bits[0] | bits[1]);
#endif
}

INLINE Count count_bits(Bits a, Bits b, Bits c)
{
    return (Count){TERNARY(ODD, a, b, c), TERNARY(MAJORITY, a, b, c)};
}

INLINE Count single(Bits bits)
{
    return (Count){.low = bits};
}

INLINE Count add(Count a, Count b, Count c)
{
    const Count ones = count_bits(a.low, b.low, c.low);
    const Bits any_two = TERNARY(ANY, a.high, b.high, c.high);
    const Bits odd_or_four = ones.low | TERNARY(MAJORITY, a.high, b.high, c.high);
    return (Count){TERNARY(FIRST_OR_BOTH, odd_or_four, ones.high, any_two), ones.high | any_two};
}

// The conductors where the three counts add up to 1 or 2.
INLINE Bits fire(Bits conductors, Count a, Count b, Count c)
{
    const Count ones = count_bits(a.low, b.low, c.low);
    const Bits any_two = TERNARY(ANY, a.high, b.high, c.high);
    const Bits one_term = TERNARY(EXACTLY_ONE, ones.low, ones.high, any_two);
    const Bits four = TERNARY(MAJORITY, a.high, b.high, c.high);
    return TERNARY(BOTH_UNLESS_THIRD, conductors, one_term, four);
}

// What one strip adds to the counts of cells in the same strip, and in the strips beside it.
typedef struct {
    Count same[SIMD_LAYERS_AT_ONCE], adjacent[SIMD_LAYERS_AT_ONCE];
} Section;

INLINE Count sum_line(const uint64_t *heads)
{
    return count_bits(load(heads - 1), load(heads), load(heads + 1));
}

INLINE Section sum_strip(const uint64_t *heads, size_t layer_stride, Neighborhood neighborhood,
                         size_t layers)
{
    Section section = {0};
    UNROLL for (size_t i = 0; i < layers; i++)
    {
        const uint64_t *centre = heads + i * layer_stride;
        Count square = sum_line(centre), plus = square;
        if (layers > 1) {
            plus = add(single(load(centre - layer_stride)), square,
                       single(load(centre + layer_stride)));
            square = add(sum_line(centre - layer_stride), square, sum_line(centre + layer_stride));
        }
        section.same[i] = neighborhood == NEIGHBORS_6 ? plus : square;
        section.adjacent[i] = neighborhood == NEIGHBORS_26   ? square
                              : neighborhood == NEIGHBORS_18 ? plus
                                                             : single(load(centre));
    }
    return section;
}

// Steps every strip of one vector. Returns the union of the new heads.
INLINE Bits step_strips(const SimdStep *step, const SimdShape *shape, size_t word,
                        Neighborhood neighborhood, size_t layers)
{
    const size_t last = word + (shape->strips - 1) * shape->strip_stride;
    Section here = sum_strip(step->heads + word, shape->layer_stride, neighborhood, layers);
    // Past either end lies the strip at the other end, one bit along.
    Section before = sum_strip(step->heads + last, shape->layer_stride, neighborhood, layers),
            beyond = here;
    UNROLL for (size_t i = 0; i < layers; i++)
    {
        before.adjacent[i] = (Count){before.adjacent[i].low << 1, before.adjacent[i].high << 1};
        beyond.adjacent[i] = (Count){beyond.adjacent[i].low >> 1, beyond.adjacent[i].high >> 1};
    }

    Bits any = {0};
    for (; word <= last; word += shape->strip_stride) {
        const Section after = word == last ? beyond
                                           : sum_strip(step->heads + word + shape->strip_stride,
                                                       shape->layer_stride, neighborhood, layers);
        UNROLL for (size_t i = 0; i < layers; i++)
        {
            const size_t at = word + i * shape->layer_stride;
            const Bits conductors = TERNARY(FIRST_ONLY, load(step->wire + at),
                                            load(step->heads + at), load(step->tails + at));
            const Bits next = fire(conductors, before.adjacent[i], here.same[i], after.adjacent[i]);
            memcpy(step->tails + at, &next, sizeof next);
            any |= next;
        }
        before = here;
        here = after;
    }
    return any;
}

INLINE uint64_t step_tiles(const SimdStep *shared, size_t band, uint64_t tiles,
                           Neighborhood neighborhood, size_t layers)
{
    // Local copies stay in registers; the originals might alias the planes.
    const SimdStep step = *shared;
    const SimdShape shape = *step.shape;
    uint64_t live = 0;
    for (; tiles; tiles &= tiles - 1) {
        const SimdTile tile = simd_tile(&shape, band, (size_t)__builtin_ctzll(tiles));
        Bits any = {0};
        for (size_t c = tile.c; c < tile.c_end; c += layers)
            for (size_t b = tile.b; b < tile.b_end; b += LANES)
                any |= step_strips(&step, &shape, simd_word(&shape, b, c), neighborhood, layers);
        live |= is_zero(any) ? 0 : tiles & -tiles;
    }
    return live;
}

uint64_t KERNEL(const SimdStep *step, size_t band, uint64_t tiles)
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
