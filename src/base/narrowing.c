#include "base/narrowing.h"

// 1 if there is none.
static uint64_t largest_prime_factor(uint64_t number)
{
    for (uint64_t small = 2; small <= number / small;) {
        if (number % small)
            small++;
        else
            number /= small;
    }
    return number;
}

static Narrowing narrowed_to(uint64_t multiple, uint64_t doubtful)
{
    return (Narrowing){multiple, doubtful, multiple / largest_prime_factor(doubtful)};
}

Narrowing narrowing_begin(uint64_t multiple)
{
    return narrowed_to(multiple, multiple);
}

bool narrowing_continues(Narrowing *narrowing, bool equal)
{
    if (narrowing->doubtful == 1)
        return false;
    const uint64_t prime = narrowing->multiple / narrowing->distance;
    uint64_t doubtful = narrowing->doubtful / prime;
    while (!equal && doubtful % prime == 0)
        doubtful /= prime;
    *narrowing = narrowed_to(equal ? narrowing->distance : narrowing->multiple, doubtful);
    return true;
}
