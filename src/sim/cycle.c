#include "sim/cycle.h"

uint64_t next_divisor(uint64_t number, uint64_t divisor)
{
    uint64_t best = number;
    for (uint64_t small = 1; small <= number / small; small++) {
        if (number % small)
            continue;
        if (small > divisor)
            return small;
        if (number / small > divisor)
            best = number / small;
    }
    return best;
}

void cycle_free(CycleFinder *finder)
{
    map_free(&finder->seen);
    circuit_destroy(finder->anchor);
    finder->anchor = NULL;
}

void cycle_restart(CycleFinder *finder, uint64_t first, uint64_t stride)
{
    cycle_free(finder);
    *finder = (CycleFinder){.next = first, .stride = stride};
}

bool cycle_needs_cells(const CycleFinder *finder, uint64_t fingerprint)
{
    return finder->anchor ? fingerprint == finder->anchor_fingerprint
                          : map_get(&finder->seen, fingerprint) != 0;
}

static void search(CycleFinder *finder, uint64_t fingerprint, const Circuit *circuit)
{
    const uint64_t earlier = map_get(&finder->seen, fingerprint);
    map_put(&finder->seen, fingerprint, circuit->generation + 1);
    if (earlier) {
        finder->anchor = circuit_copy(circuit);
        finder->anchor_fingerprint = fingerprint;
        finder->distance = circuit->generation + 1 - earlier;
        finder->next++;
        return;
    }
    if (++finder->samples > 2 * finder->stride) {
        finder->stride *= 2;
        finder->samples = 1;
    }
    finder->next += finder->samples <= finder->stride ? finder->stride : 1;
}

static void confirm(CycleFinder *finder, uint64_t fingerprint, const Circuit *circuit)
{
    const uint64_t start = finder->anchor->generation, elapsed = circuit->generation - start;
    if (fingerprint == finder->anchor_fingerprint && circuit_same_cells(circuit, finder->anchor)) {
        cycle_restart(finder, UINT64_MAX, finder->stride);
        finder->period = elapsed;
    } else if (elapsed < finder->distance) {
        finder->next = start + next_divisor(finder->distance, elapsed);
    } else {
        // Two states shared a fingerprint by chance.
        cycle_restart(finder, circuit->generation + 1, 2 * finder->stride);
    }
}

void cycle_observe(CycleFinder *finder, uint64_t fingerprint, const Circuit *circuit)
{
    if (finder->anchor)
        confirm(finder, fingerprint, circuit);
    else
        search(finder, fingerprint, circuit);
}
