// A vector of bits in the instruction set that this translation unit is built for. A vector wider
// than the hardware's would be split badly, so each set has its own width.
//
// shift_in_before(before, bits) moves each lane up by one and takes the last lane of `before`;
// shift_in_after(bits, after) is its mirror. TERNARY(f, a, b, c) applies a bitwise macro.
#pragma once

#include "base/inline.h"

#include <stdbool.h>
#include <stdint.h>

#ifndef INSTRUCTION_SET
#define INSTRUCTION_SET portable
#endif

// `name` with the suffix _portable, _avx2 or _avx512.
#define KERNEL_NAME(name) KERNEL_NAME_IN(name, INSTRUCTION_SET)
#define KERNEL_NAME_IN(name, set) KERNEL_NAME_JOINED(name, set)
#define KERNEL_NAME_JOINED(name, set) name##_##set

#if defined(__AVX512F__)
#include <immintrin.h>

enum {
    LANES = 8
};
typedef uint64_t Bits __attribute__((vector_size(64), may_alias));

// Any function of three bits is one instruction, but compilers seldom find the best grouping.
// Applying the function to three magic bytes gives the instruction its truth table.
#define TERNARY(f, a, b, c)                                                                        \
    ((Bits)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c),                     \
                                     f(0xf0, 0xcc, 0xaa) & 0xff))

INLINE Bits shift_in_before(Bits before, Bits bits)
{
    return (Bits)_mm512_alignr_epi64((__m512i)bits, (__m512i)before, LANES - 1);
}

INLINE Bits shift_in_after(Bits bits, Bits after)
{
    return (Bits)_mm512_alignr_epi64((__m512i)after, (__m512i)bits, 1);
}

INLINE bool is_zero(Bits bits)
{
    return !_mm512_test_epi64_mask((__m512i)bits, (__m512i)bits);
}

#elif defined(__AVX2__)
#include <immintrin.h>

enum {
    LANES = 4
};
typedef uint64_t Bits __attribute__((vector_size(32), may_alias));

#define TERNARY(f, a, b, c) f(a, b, c)

INLINE __m256i inner_halves(Bits low, Bits high)
{
    return _mm256_permute2x128_si256((__m256i)low, (__m256i)high, 0x21);
}

INLINE Bits shift_in_before(Bits before, Bits bits)
{
    return (Bits)_mm256_alignr_epi8((__m256i)bits, inner_halves(before, bits), 8);
}

INLINE Bits shift_in_after(Bits bits, Bits after)
{
    return (Bits)_mm256_alignr_epi8(inner_halves(bits, after), (__m256i)bits, 8);
}

INLINE bool is_zero(Bits bits)
{
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

#else

enum {
    LANES = 2
};
typedef uint64_t Bits __attribute__((vector_size(16), may_alias));

#define TERNARY(f, a, b, c) f(a, b, c)

INLINE Bits shift_in_before(Bits before, Bits bits)
{
    return (Bits){before[1], bits[0]};
}

INLINE Bits shift_in_after(Bits bits, Bits after)
{
    return (Bits){bits[1], after[0]};
}

INLINE bool is_zero(Bits bits)
{
    return !(bits[0] | bits[1]);
}

#endif
