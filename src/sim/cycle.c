#include "sim/cycle.h"

enum {
    // This bounds the memory, and still finds any period up to 10^12.
    MOST_REMEMBERED = 1 << 22
};

void cycle_free(CycleFinder *finder)
{
    map_free(&finder->seen);
}

void cycle_restart(CycleFinder *finder, uint64_t first, uint64_t stride)
{
    cycle_free(finder);
    *finder = (CycleFinder){.next = first, .stride = stride};
}

uint64_t cycle_sample(CycleFinder *finder, uint64_t generation, uint64_t fingerprint)
{
    const uint64_t earlier = map_get(&finder->seen, fingerprint);
    // A fingerprint that finds no room only makes the search longer.
    if (finder->seen.count < MOST_REMEMBERED)
        map_try_put(&finder->seen, fingerprint, generation + 1, &(Error){0});
    if (++finder->samples > 2 * finder->stride) {
        finder->stride *= 2;
        finder->samples = 1;
    }
    const bool giant = finder->samples <= finder->stride;
    finder->next = generation + (giant ? finder->stride : 1);
    return earlier ? generation + 1 - earlier : 0;
}
