#include "verify/faults/fault_sim.h"

bool fault_sim_create(FaultSim *sim, const Circuit *circuit, Circuit *all_wire, size_t groups,
                      InstructionSet set, Error *error)
{
    static GroupKernel *const kernels[] = {KERNEL_BUILDS(group_step)};
    *sim = (FaultSim){.groups = memory_zeroed(groups, sizeof(FaultGroup)), groups, kernels[set]};
    if (!good_create(&sim->good, circuit, all_wire, error))
        return false;
    for (size_t i = 0; i < groups; i++)
        if (!group_create(&sim->groups[i], &sim->good, error))
            return false;
    return true;
}

void fault_sim_free(FaultSim *sim)
{
    for (size_t i = 0; i < sim->group_count; i++)
        group_free(&sim->groups[i]);
    free(sim->groups);
    good_free(&sim->good);
}

void fault_sim_step(FaultSim *sim, int64_t reach)
{
    good_find_next_heads(&sim->good);
    for (FaultGroup *group = sim->groups; group < sim->groups + sim->group_count; group++)
        if (lanes_any(group->running))
            sim->kernel(group, (int32_t)MAX(MIN(reach, INT32_MAX), -1));
    good_finish_step(&sim->good);
}

bool fault_sim_is_quiet(const FaultSim *sim)
{
    const Roles roles = sim->good.roles;
    if (sim->good.fronts[roles.heads].count || sim->good.fronts[roles.tails].count)
        return false;
    for (const FaultGroup *group = sim->groups; group < sim->groups + sim->group_count; group++)
        if (lanes_any(group->running) &&
            (group->fronts[roles.heads].end > 1 || group->fronts[roles.tails].end > 1))
            return false;
    return true;
}

void fault_sim_excite(FaultSim *sim, uint32_t node)
{
    if (!sim->good.nodes[node].marks) {
        good_add_electron(&sim->good, node, CELL_HEAD);
        return;
    }
    for (FaultGroup *group = sim->groups; group < sim->groups + sim->group_count; group++)
        group_toggle(group, &(Electron){node, CELL_HEAD, group->running});
}

bool fault_sim_save(const FaultSim *sim, FaultState *state, Error *error)
{
    for (Cell kind = CELL_HEAD; kind <= CELL_TAIL; kind++)
        if (!ARRAY_TRY_COPY(state->good[kind - CELL_HEAD],
                            sim->good.fronts[front_of(sim->good.roles, kind)], error))
            return false;
    for (size_t i = 0; i < sim->group_count; i++) {
        ARRAY_PUSH(state->groups, (Electrons){0});
        if (!group_save(&sim->groups[i], ARRAY_LAST(state->groups), error))
            return false;
    }
    return true;
}

void fault_sim_restore(FaultSim *sim, const FaultState *state)
{
    good_clear_electrons(&sim->good);
    for (Cell kind = CELL_HEAD; kind <= CELL_TAIL; kind++)
        for (size_t i = 0; i < state->good[kind - CELL_HEAD].count; i++)
            good_add_electron(&sim->good, state->good[kind - CELL_HEAD].items[i], kind);
    for (size_t i = 0; i < sim->group_count; i++)
        if (lanes_any(sim->groups[i].running))
            group_restore(&sim->groups[i], &state->groups.items[i]);
}

void fault_state_free(FaultState *state)
{
    for (size_t i = 0; i < COUNT_OF(state->good); i++)
        ARRAY_FREE(state->good[i]);
    for (size_t i = 0; i < state->groups.count; i++)
        ARRAY_FREE(state->groups.items[i]);
    ARRAY_FREE(state->groups);
}
