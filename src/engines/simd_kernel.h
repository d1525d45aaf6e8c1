// One generation of some tiles. simd_kernel.c is built once for each instruction set.
#pragma once

#include "engines/simd_shape.h"

typedef struct {
    const SimdShape *shape;
    Neighborhood neighborhood;
    const uint64_t *wire, *heads;
    uint64_t *tails; // replaced by the new heads
} SimdStep;

// Steps the tiles of `band` whose bits are set in `tiles`. Returns those that hold a new head.
typedef uint64_t SimdKernel(const SimdStep *step, size_t band, uint64_t tiles);

SimdKernel simd_kernel_portable, simd_kernel_avx2, simd_kernel_avx512;
