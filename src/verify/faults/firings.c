#include "verify/faults/firings.h"

#include <string.h>

bool firings_add(LaneFirings *firings, uint64_t generation, Lanes lanes, Error *error)
{
    if (!firings->count || ARRAY_LAST(*firings)->generation != generation)
        return ARRAY_TRY_PUSH(*firings, error, (LaneFiring){generation, lanes});
    ARRAY_LAST(*firings)->lanes = lanes_or(ARRAY_LAST(*firings)->lanes, lanes);
    return true;
}

size_t firings_count_before(const LaneFirings *firings, uint64_t generation)
{
    size_t low = 0, high = firings->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (firings->items[middle].generation < generation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void firings_drop_first(LaneFirings *firings, size_t count)
{
    firings->count -= count;
    if (count)
        memmove(firings->items, firings->items + count, firings->count * sizeof *firings->items);
}

Lanes firings_within(const LaneFirings *firings, uint64_t first, uint64_t last)
{
    Lanes lanes = LANES_NONE;
    for (size_t i = firings_count_before(firings, first);
         i < firings->count && firings->items[i].generation <= last; i++)
        lanes = lanes_or(lanes, firings->items[i].lanes);
    return lanes;
}

static Lanes failing_count(const LaneFirings *firings, const Claim *claim)
{
    const Range when = claim->generations, count = claim->count;
    if (count.last == 0)
        return firings_within(firings, when.first, when.last);
    if (count.first == 1 && count.last == UINT64_MAX)
        return lanes_not(firings_within(firings, when.first, when.last));
    uint64_t counts[LANE_COUNT] = {0};
    for (size_t i = firings_count_before(firings, when.first);
         i < firings->count && firings->items[i].generation <= when.last; i++)
        lanes_tally(firings->items[i].lanes, counts);
    return lanes_outside(counts, count.first, count.last);
}

// The beat is even if each firing but the first has one exactly a gap before it.
static Lanes failing_beat(const LaneFirings *firings, const Claim *claim)
{
    const Range when = claim->generations;
    Lanes begun = LANES_NONE, recent = LANES_NONE, uneven = LANES_NONE;
    for (size_t i = firings_count_before(firings, when.first);
         i < firings->count && firings->items[i].generation <= when.last; i++) {
        const LaneFiring *firing = &firings->items[i];
        const uint64_t before = firing->generation - claim->gap;
        Lanes again = lanes_and(firing->lanes, begun);
        if (firing->generation >= when.first + claim->gap)
            again = lanes_without(again, firings_within(firings, before, before));
        uneven = lanes_or(uneven, again);
        begun = lanes_or(begun, firing->lanes);
        if (firing->generation + claim->gap > when.last)
            recent = lanes_or(recent, firing->lanes);
    }
    return lanes_or(uneven, lanes_not(recent));
}

Lanes firings_failing(const LaneFirings *firings, const Claim *claim)
{
    const Lanes failing = failing_count(firings, claim);
    return claim->gap ? lanes_or(failing, failing_beat(firings, claim)) : failing;
}
