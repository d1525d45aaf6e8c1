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

static Lanes failing_list(const LaneFirings *firings, const Step *step, uint64_t now)
{
    Lanes failing = LANES_NONE;
    uint64_t silent_from = step->since;
    for (size_t i = 0; i < step->generations.count; i++) {
        const uint64_t due = step->generations.items[i];
        if (due > silent_from)
            failing = lanes_or(failing, firings_within(firings, silent_from, due - 1));
        failing = lanes_or(failing, lanes_not(firings_within(firings, due, due)));
        silent_from = due + 1;
    }
    return lanes_or(failing, firings_within(firings, silent_from, now));
}

static Lanes failing_count(const LaneFirings *firings, const Step *step)
{
    uint64_t counts[LANE_COUNT] = {0};
    for (size_t i = firings_count_before(firings, step->since); i < firings->count; i++)
        lanes_tally(firings->items[i].lanes, counts);
    return lanes_outside(counts, step->firings.first, step->firings.last);
}

// The beat is even if each firing but the first has one exactly a gap before it.
static Lanes failing_beat(const LaneFirings *firings, const Step *step, uint64_t now)
{
    const uint64_t gap = step->number;
    Lanes once = LANES_NONE, twice = LANES_NONE, recent = LANES_NONE, uneven = LANES_NONE;
    for (size_t i = firings_count_before(firings, step->since); i < firings->count; i++) {
        const LaneFiring *firing = &firings->items[i];
        Lanes again = lanes_and(firing->lanes, once);
        twice = lanes_or(twice, again);
        once = lanes_or(once, firing->lanes);
        const uint64_t before = firing->generation - gap;
        if (firing->generation >= step->since + gap)
            again = lanes_without(again, firings_within(firings, before, before));
        uneven = lanes_or(uneven, again);
        if (firing->generation + gap > now)
            recent = lanes_or(recent, firing->lanes);
    }
    return lanes_or(uneven, lanes_not(lanes_and(twice, recent)));
}

Lanes firings_failing(const LaneFirings *firings, const Step *step, uint64_t now)
{
    if (step->since > now)
        return LANES_ALL;
    if (step->kind == EXPECT_FIRES_AT)
        return failing_list(firings, step, now);
    if (step->kind == EXPECT_FIRES_EVERY)
        return failing_beat(firings, step, now);
    return failing_count(firings, step);
}
