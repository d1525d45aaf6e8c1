#include "sim/period.h"

enum {
    // This bounds the memory, and still finds any period up to 10^12.
    MOST_FINGERPRINTS = 1 << 22
};

static uint64_t units_after(const PeriodSearch *search, uint64_t generation, uint64_t units)
{
    const bool overflows = units > (UINT64_MAX - generation) / search->steps.unit;
    return overflows ? UINT64_MAX : generation + units * search->steps.unit;
}

void period_search_free(PeriodSearch *search)
{
    map_free(&search->seen);
    circuit_destroy(search->anchor);
}

void period_search_restart(PeriodSearch *search, uint64_t first, PeriodSteps steps)
{
    period_search_free(search);
    *search = (PeriodSearch){first, .steps = steps};
}

bool period_search_suspect(PeriodSearch *search, Driver *driver, uint64_t distance, Error *error)
{
    if (!driver_read(driver, error))
        return false;
    search->anchor = circuit_copy(driver->circuit, error);
    // A circuit that has fallen quiet is the commonest case, and one comparison settles it.
    const Census census = circuit_census(driver->circuit);
    const bool is_still = search->steps.unit == 1 && !census.heads && !census.tails;
    search->narrowing = narrowing_begin(is_still ? 1 : distance / search->steps.unit);
    search->last_equal = driver->circuit->generation;
    search->next = units_after(search, search->last_equal, search->narrowing.distance);
    return search->anchor != NULL;
}

void period_search_conclude(PeriodSearch *search, uint64_t now, uint64_t period)
{
    PeriodSteps steps = search->steps;
    steps.giant *= 2;
    period_search_restart(search, units_after(search, now, 1), steps);
    search->period = period;
    search->since = now - period;
}

static bool take_fingerprint(PeriodSearch *search, Driver *driver, Error *error)
{
    const uint64_t now = driver->circuit->generation;
    uint64_t fingerprint;
    if (!driver_fingerprint(driver, &fingerprint, error))
        return false;
    const uint64_t earlier = map_get(&search->seen, fingerprint);
    if (earlier)
        return period_search_suspect(search, driver, now + 1 - earlier, error);

    // A fingerprint that finds no room only makes the search longer.
    if (search->seen.count < MOST_FINGERPRINTS)
        map_try_put(&search->seen, fingerprint, now + 1, &(Error){0});
    if (++search->samples > 2 * search->steps.giant) {
        search->steps.giant *= 2;
        search->samples = 1;
    }
    const uint64_t babies = search->samples <= search->steps.giant ? search->steps.giant : 1;
    search->next = units_after(search, now, babies * search->steps.baby);
    return true;
}

static void compare_with_anchor(PeriodSearch *search, const Circuit *circuit)
{
    const uint64_t start = search->anchor->generation, now = circuit->generation;
    const bool recurs = circuit_same_cells(circuit, search->anchor);
    if (narrowing_continues(&search->narrowing, recurs)) {
        search->last_equal = recurs ? now : search->last_equal;
        search->next = units_after(search, search->last_equal, search->narrowing.distance);
        return;
    }
    // If it has not recurred, two states shared a fingerprint by chance.
    period_search_conclude(search, now, recurs ? now - search->last_equal : 0);
    search->since = start;
}

bool period_search_look(PeriodSearch *search, Driver *driver, Error *error)
{
    if (search->period || driver->circuit->generation < search->next)
        return true;
    if (!search->anchor)
        return take_fingerprint(search, driver, error);
    if (!driver_read(driver, error))
        return false;
    compare_with_anchor(search, driver->circuit);
    return true;
}
