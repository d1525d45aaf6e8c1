// One generation of some tiles. kernel.c is built once for each instruction set.
#pragma once

#include "engines/simd/shape.h"

typedef struct {
    const SimdShape *shape;
    Neighborhood neighborhood;
    const uint64_t *wire, *heads;
    uint64_t *tails; // replaced by the new heads
} SimdStep;

typedef struct {
    size_t lanes;
    // Steps the tiles of `band` whose bits are set in `tiles`. Returns those that hold a new head.
    uint64_t (*step)(const SimdStep *step, size_t band, uint64_t tiles);
} SimdKernel;

extern const SimdKernel simd_kernel_portable, simd_kernel_avx2, simd_kernel_avx512;
