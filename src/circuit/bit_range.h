// The indices of a bus or a signal, as in Verilog's [left:right]. Either may be the greater.
#pragma once

#include <stdint.h>
#include <stdlib.h>

static inline uint64_t bit_range_width(int32_t left, int32_t right)
{
    return (uint64_t)llabs((int64_t)left - right) + 1;
}
