#include "verify/faults/state_checks.h"

#include "formats/load.h"
#include "verify/trial/golden.h"

static Lanes failing_heads(const Copies *copies, uint64_t expected)
{
    const Front *heads = &copies->fronts[copies->heads];
    uint64_t counts[LANE_COUNT] = {0};
    for (uint32_t slot = 1; slot < heads->end; slot++)
        lanes_tally(heads->lanes[slot], counts);
    return lanes_outside(counts, expected, expected);
}

static void advance(Copies *copies, uint64_t generations)
{
    for (; generations && !copies_are_quiet(copies); generations--)
        copies->step(copies);
}

// The state must recur after the period, and after none of its divisors.
static Lanes failing_recurrence(Copies *copies, const Electrons *settled, uint64_t period)
{
    Lanes failing = LANES_NONE;
    for (uint64_t elapsed = 1; elapsed < period; elapsed++) {
        advance(copies, 1);
        if (period % elapsed == 0)
            failing = lanes_or(failing, lanes_not(copies_differing(copies, settled, NULL)));
    }
    advance(copies, 1);
    return lanes_or(failing, copies_differing(copies, settled, NULL));
}

static bool check_period(Copies *copies, const Step *step, Lanes *failing, Error *error)
{
    Electrons present = {0}, settled = {0};
    bool checked = copies_save(copies, &present, error);
    if (checked) {
        advance(copies, step->within);
        checked = copies_save(copies, &settled, error);
    }
    if (checked) {
        *failing = failing_recurrence(copies, &settled, step->number);
        copies_restore(copies, &present);
    }
    ARRAY_FREE(present);
    ARRAY_FREE(settled);
    return checked;
}

static bool list_golden_electrons(const Copies *copies, const Diff *diff, Electrons *electrons,
                                  Error *error)
{
    for (Cursor cursor = {0}; circuit_next_wire(diff->circuits[0], &cursor);) {
        const Vec3 at = vec3_subtract(cursor.at, diff->origins[0]);
        if (cursor.cell == CELL_CONDUCTOR || circuit_get(copies->all_wire, at) == CELL_EMPTY)
            continue;
        if (!ARRAY_TRY_PUSH(*electrons, error,
                            (Electron){wiring_node(&copies->wiring, at), cursor.cell, LANES_ALL}))
            return false;
    }
    return true;
}

// The undamaged circuit has the golden file's wire, and a copy's wire differs from that only in its
// own damage, which is not compared. So only electrons can differ.
static bool check_state(Copies *copies, const Step *step, Lanes *failing, Error *error)
{
    Loaded golden = {0};
    Diff diff;
    Electrons electrons = {0};
    const bool loaded = golden_load(step, copies->all_wire, &golden, &diff, error) &&
                        list_golden_electrons(copies, &diff, &electrons, error);
    const Box box = step->has_box ? step->box : box_of_size(copies->all_wire->size);
    if (loaded)
        *failing = copies_differing(copies, &electrons, &box);
    ARRAY_FREE(electrons);
    loaded_free(&golden);
    return loaded;
}

bool state_check(Copies *copies, const Step *step, Lanes *failing, Error *error)
{
    if (step->kind == EXPECT_PERIOD)
        return check_period(copies, step, failing, error);
    if (step->kind == EXPECT_STATE)
        return check_state(copies, step, failing, error);
    *failing = failing_heads(copies, step->number);
    return true;
}
