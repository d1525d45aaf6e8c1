#include "verify/faults/state_checks.h"

#include "formats/load.h"
#include "verify/judge/golden.h"

static void advance(FaultSim *sim, uint64_t generations)
{
    for (; generations && !fault_sim_is_quiet(sim); generations--)
        fault_sim_step(sim, INT64_MAX);
}

// The state must recur after the period, and after none of its divisors.
static void check_recurrence(FaultSim *sim, const FaultState *settled, uint64_t period,
                             Lanes *failing)
{
    for (uint64_t elapsed = 1; elapsed <= period; elapsed++) {
        advance(sim, 1);
        for (size_t i = 0; i < sim->group_count && period % elapsed == 0; i++) {
            const Lanes changed = group_differing(&sim->groups[i], &settled->groups.items[i], NULL);
            failing[i] = lanes_or(failing[i], elapsed == period ? changed : lanes_not(changed));
        }
    }
}

static bool check_period(FaultSim *sim, const Step *step, Lanes *failing, Error *error)
{
    FaultState present = {0}, settled = {0};
    bool checked = fault_sim_save(sim, &present, error);
    if (checked) {
        advance(sim, step->within);
        checked = fault_sim_save(sim, &settled, error);
    }
    if (checked) {
        check_recurrence(sim, &settled, step->number, failing);
        fault_sim_restore(sim, &present);
    }
    fault_state_free(&present);
    fault_state_free(&settled);
    return checked;
}

static bool list_golden_electrons(const FaultSim *sim, const Diff *diff, Electrons *electrons,
                                  Error *error)
{
    for (Cursor cursor = {0}; circuit_next_wire(diff->circuits[0], &cursor);) {
        const Vec3 at = vec3_subtract(cursor.at, diff->origins[0]);
        if (cursor.cell == CELL_CONDUCTOR || circuit_get(sim->good.all_wire, at) == CELL_EMPTY)
            continue;
        if (!ARRAY_TRY_PUSH(*electrons, error,
                            (Electron){wiring_node(&sim->good.wiring, at), cursor.cell, LANES_ALL}))
            return false;
    }
    return true;
}

// The good machine has the golden file's wire, and a copy's wire differs from that only in its
// own fault, which is not compared. So only electrons can differ.
static bool check_state(FaultSim *sim, const Step *step, Lanes *failing, Error *error)
{
    Loaded golden = {0};
    Diff diff;
    Electrons electrons = {0};
    const bool loaded = golden_load(step, sim->good.all_wire, &golden, &diff, error) &&
                        list_golden_electrons(sim, &diff, &electrons, error);
    const Box box = step->has_box ? step->box : box_of_size(sim->good.all_wire->size);
    for (size_t i = 0; i < sim->group_count && loaded; i++)
        failing[i] = group_differing(&sim->groups[i], &electrons, &box);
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
    for (size_t i = 0; i < sim->group_count; i++)
        failing[i] = group_without_heads(&sim->groups[i], step->number);
    return true;
}
