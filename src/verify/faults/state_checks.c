#include "verify/faults/state_checks.h"

#include "formats/load.h"
#include "verify/trial/golden.h"

static Lanes failing_heads(const FaultSim *sim, uint64_t expected)
{
    const Front *heads = &sim->fronts[sim->heads];
    uint64_t counts[LANE_COUNT] = {0};
    for (uint32_t slot = 1; slot < heads->end; slot++)
        lanes_tally(heads->lanes[slot], counts);
    return lanes_outside(counts, expected, expected);
}

static void advance(FaultSim *sim, uint64_t generations)
{
    for (; generations && !fault_sim_is_quiet(sim); generations--)
        sim->step(sim);
}

// The state must recur after the period, and after none of its divisors.
static Lanes failing_recurrence(FaultSim *sim, const Electrons *settled, uint64_t period)
{
    Lanes failing = LANES_NONE;
    for (uint64_t elapsed = 1; elapsed < period; elapsed++) {
        advance(sim, 1);
        if (period % elapsed == 0)
            failing = lanes_or(failing, lanes_not(fault_sim_differing(sim, settled, NULL)));
    }
    advance(sim, 1);
    return lanes_or(failing, fault_sim_differing(sim, settled, NULL));
}

static bool check_period(FaultSim *sim, const Step *step, Lanes *failing, Error *error)
{
    Electrons present = {0}, settled = {0};
    bool checked = fault_sim_save(sim, &present, error);
    if (checked) {
        advance(sim, step->within);
        checked = fault_sim_save(sim, &settled, error);
    }
    if (checked) {
        *failing = failing_recurrence(sim, &settled, step->number);
        fault_sim_restore(sim, &present);
    }
    ARRAY_FREE(present);
    ARRAY_FREE(settled);
    return checked;
}

static bool list_golden_electrons(const FaultSim *sim, const Diff *diff, Electrons *electrons,
                                  Error *error)
{
    for (Cursor cursor = {0}; circuit_next_wire(diff->circuits[0], &cursor);) {
        const Vec3 at = vec3_subtract(cursor.at, diff->origins[0]);
        if (cursor.cell == CELL_CONDUCTOR || circuit_get(sim->all_wire, at) == CELL_EMPTY)
            continue;
        if (!ARRAY_TRY_PUSH(*electrons, error,
                            (Electron){wiring_node(&sim->wiring, at), cursor.cell, LANES_ALL}))
            return false;
    }
    return true;
}

// The undamaged circuit has the golden file's wire, and a copy's wire differs from that only in its
// own damage, which is not compared. So only electrons can differ.
static bool check_state(FaultSim *sim, const Step *step, Lanes *failing, Error *error)
{
    Loaded golden = {0};
    Diff diff;
    Electrons electrons = {0};
    const bool loaded = golden_load(step, sim->all_wire, &golden, &diff, error) &&
                        list_golden_electrons(sim, &diff, &electrons, error);
    const Box box = step->has_box ? step->box : box_of_size(sim->all_wire->size);
    if (loaded)
        *failing = fault_sim_differing(sim, &electrons, &box);
    ARRAY_FREE(electrons);
    loaded_free(&golden);
    return loaded;
}

bool state_check(FaultSim *sim, const Step *step, Lanes *failing, Error *error)
{
    if (step->kind == EXPECT_PERIOD)
        return check_period(sim, step, failing, error);
    if (step->kind == EXPECT_STATE)
        return check_state(sim, step, failing, error);
    *failing = failing_heads(sim, step->number);
    return true;
}
