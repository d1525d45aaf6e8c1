// Up to 512 copies of a circuit, each with its own damage, stepped together: bit-parallel fault
// simulation. They share one wire graph, which has every cell that is ever wire in any of them. A
// cell's state is a few vectors with a bit for each copy, and a fault is a bit of its wire mask.
//
// Stepping is event-driven. Only the cells that are a head in some copy have a vector of heads, and
// those are kept side by side in a list. A generation later the same list serves as the tails.
#pragma once

#include "circuit/edit.h"
#include "circuit/wiring.h"
#include "engines/vector/instruction_set.h"
#include "verify/faults/lanes.h"

// Slot 0 has no lanes, and is the slot of every node that is not listed.
typedef struct {
    uint32_t *nodes;
    Lanes *lanes; // aligned for vector loads
    uint32_t end; // of the slots in use
} Front;

enum {
    FRONTS = 3, // heads, tails and the next heads, which take turns
    MASK_WIRE = 0,
    MASK_EMPTY = 1,
    SHARED_MASKS = 2,
};

typedef struct {
    uint32_t slots[FRONTS];
    uint32_t mask;
} NodeState;

typedef struct FaultSim FaultSim;
typedef void FaultKernel(FaultSim *sim);
FaultKernel fault_sim_step_portable, fault_sim_step_avx2, fault_sim_step_avx512;

struct FaultSim {
    Circuit *all_wire;
    Wiring wiring;
    NodeState *nodes;
    Front fronts[FRONTS];
    uint32_t heads, tails, spare; // which front is which
    Lanes *wire_masks, *damage_masks;
    uint32_t mask_count;
    Lanes running; // the electrons of other copies die out
    FaultKernel *step;
};

// Every copy starts as `circuit`. `all_wire`, which it takes over, is that with conductors added
// wherever a copy will have one. Free `sim` whatever the result.
bool fault_sim_create(FaultSim *sim, const Circuit *circuit, Circuit *all_wire, InstructionSet set,
                      Error *error);
void fault_sim_free(FaultSim *sim);

// In one copy, empties a wire cell or fills an empty one.
void fault_sim_damage(FaultSim *sim, size_t lane, Vec3 at);
// Edits every copy. Returns those that had wire in one of the cells.
Lanes fault_sim_edit(FaultSim *sim, Edit edit, const Cells *cells);
void fault_sim_excite(FaultSim *sim, uint32_t node, Lanes lanes);

// The copies in which a node has this state.
Lanes fault_sim_in_state(const FaultSim *sim, uint32_t node, Cell state);
// The copies that have a head anywhere.
Lanes fault_sim_with_heads(const FaultSim *sim);

static inline bool fault_sim_is_quiet(const FaultSim *sim)
{
    return sim->fronts[sim->heads].end == 1 && sim->fronts[sim->tails].end == 1;
}

static inline void fault_sim_clear_front(FaultSim *sim, uint32_t which)
{
    Front *front = &sim->fronts[which];
    for (uint32_t slot = 1, end = front->end; slot < end; slot++)
        sim->nodes[front->nodes[slot]].slots[which] = 0;
    front->end = 1;
}

typedef struct {
    uint32_t node;
    Cell state; // head or tail
    Lanes lanes;
} Electron;

typedef ARRAY(Electron) Electrons;

// Replaces the list's content.
bool fault_sim_save(const FaultSim *sim, Electrons *electrons, Error *error);
void fault_sim_restore(FaultSim *sim, const Electrons *electrons);
// The copies whose electrons are not these. With a `golden` box, only its cells are compared, and
// in each copy only those that are not its own damage.
Lanes fault_sim_differing(FaultSim *sim, const Electrons *electrons, const Box *golden);
