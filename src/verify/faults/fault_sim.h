// Concurrent fault simulation: one good machine, and groups of faulty copies that keep step with
// it. The good machine is only what the copies are compared with, so no result depends on it.
#pragma once

#include "engines/vector/instruction_set.h"
#include "verify/faults/group.h"

typedef struct {
    GoodMachine good;
    FaultGroup *groups;
    size_t group_count;
    GroupKernel *kernel;
} FaultSim;

// The arguments are those of good_create. Free `sim` whatever the result.
bool fault_sim_create(FaultSim *sim, const Circuit *circuit, Circuit *all_wire, size_t groups,
                      InstructionSet set, Error *error);
void fault_sim_free(FaultSim *sim);

// The copies stay exact only within `reach` cells of the good machine's targets.
void fault_sim_step(FaultSim *sim, int64_t reach);
bool fault_sim_is_quiet(const FaultSim *sim);
// The node is a conductor in every running copy.
void fault_sim_excite(FaultSim *sim, uint32_t node);

typedef struct {
    Indices good[2]; // its heads and its tails
    ARRAY(Electrons) groups;
} FaultState;

bool fault_sim_save(const FaultSim *sim, FaultState *state, Error *error);
// The wire must be as it was.
void fault_sim_restore(FaultSim *sim, const FaultState *state);
void fault_state_free(FaultState *state);
