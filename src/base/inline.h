#pragma once

// For a function that is built anew for each constant argument, or whose values must stay in
// registers. Also for one that only prefetches: gcc finds no effect in it, and would drop the call.
#define INLINE static inline __attribute__((always_inline))
