#include "verify/faults/fault_sim.h"

// Only the part that is used takes memory, since it is not cleared.
static Lanes *allocate_lanes(size_t count, Error *error)
{
    Lanes *lanes = aligned_alloc(sizeof *lanes, count * sizeof *lanes);
    if (lanes)
        lanes[0] = LANES_NONE;
    else
        error_set(error, ERROR_SYSTEM, "out of memory");
    return lanes;
}

static bool allocate(FaultSim *sim, Error *error)
{
    const size_t nodes = sim->wiring.nodes;
    for (size_t i = 0; i < FRONTS; i++) {
        Front *front = &sim->fronts[i];
        *front = (Front){memory_try(nodes + 2, sizeof *front->nodes, error),
                         allocate_lanes(nodes + 2, error), 1};
        if (!front->nodes || !front->lanes)
            return false;
    }
    sim->nodes = memory_try(nodes + 1, sizeof *sim->nodes, error);
    sim->wire_masks = allocate_lanes(nodes + SHARED_MASKS, error);
    sim->damage_masks = allocate_lanes(nodes + SHARED_MASKS, error);
    return sim->nodes && sim->wire_masks && sim->damage_masks;
}

static uint32_t front_of(const FaultSim *sim, Cell state)
{
    return state == CELL_HEAD ? sim->heads : sim->tails;
}

// Lists the node if need be.
static Lanes *electrons_at(FaultSim *sim, uint32_t node, Cell state)
{
    Front *front = &sim->fronts[front_of(sim, state)];
    uint32_t *slot = &sim->nodes[node].slots[front_of(sim, state)];
    if (!*slot) {
        *slot = front->end++;
        front->nodes[*slot] = node;
        front->lanes[*slot] = LANES_NONE;
    }
    return &front->lanes[*slot];
}

bool fault_sim_create(FaultSim *sim, const Circuit *circuit, Circuit *all_wire, InstructionSet set,
                      Error *error)
{
    static FaultKernel *const kernels[] = {KERNEL_BUILDS(fault_sim_step)};
    *sim = (FaultSim){all_wire, .heads = 0, .tails = 1, .spare = 2, .mask_count = SHARED_MASKS};
    sim->step = kernels[set];
    if (!wiring_create(&sim->wiring, all_wire, error) || !wiring_connect(&sim->wiring, error))
        return false;
    if (!allocate(sim, error))
        return false;
    sim->wire_masks[MASK_WIRE] = LANES_ALL;
    sim->wire_masks[MASK_EMPTY] = sim->damage_masks[MASK_EMPTY] = LANES_NONE;
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(all_wire, &cursor); node++) {
        if (cursor.cell != CELL_CONDUCTOR)
            *electrons_at(sim, node, cursor.cell) = LANES_ALL;
        else if (circuit_get(circuit, cursor.at) == CELL_EMPTY)
            sim->nodes[node].mask = MASK_EMPTY;
    }
    return true;
}

void fault_sim_free(FaultSim *sim)
{
    for (size_t i = 0; i < FRONTS; i++) {
        free(sim->fronts[i].nodes);
        free(sim->fronts[i].lanes);
    }
    free(sim->nodes);
    free(sim->wire_masks);
    free(sim->damage_masks);
    wiring_free(&sim->wiring);
    circuit_destroy(sim->all_wire);
}

static void remove_electrons(FaultSim *sim, uint32_t node, Lanes lanes)
{
    for (size_t i = 0; i < FRONTS; i++) {
        Lanes *listed = &sim->fronts[i].lanes[sim->nodes[node].slots[i]];
        *listed = lanes_without(*listed, lanes);
    }
}

void fault_sim_damage(FaultSim *sim, size_t lane, Vec3 at)
{
    const uint32_t node = wiring_node(&sim->wiring, at);
    uint32_t *mask = &sim->nodes[node].mask;
    if (*mask < SHARED_MASKS) {
        sim->wire_masks[sim->mask_count] = sim->wire_masks[*mask];
        sim->damage_masks[sim->mask_count] = LANES_NONE;
        *mask = sim->mask_count++;
    }
    Lanes damaged = LANES_NONE;
    lanes_add(&damaged, lane);
    sim->wire_masks[*mask] = lanes_xor(sim->wire_masks[*mask], damaged);
    lanes_add(&sim->damage_masks[*mask], lane);
    remove_electrons(sim, node, damaged);
}

Lanes fault_sim_edit(FaultSim *sim, Edit edit, const Cells *cells)
{
    const uint32_t shared = edit == EDIT_CUT ? MASK_EMPTY : MASK_WIRE;
    Lanes had_wire = LANES_NONE;
    for (size_t i = 0; i < cells->count; i++) {
        const uint32_t node = wiring_node(&sim->wiring, cells->items[i]);
        uint32_t *mask = &sim->nodes[node].mask;
        had_wire = lanes_or(had_wire, sim->wire_masks[*mask]);
        if (*mask < SHARED_MASKS)
            *mask = shared;
        else
            sim->wire_masks[*mask] = sim->wire_masks[shared];
        if (edit == EDIT_CUT)
            remove_electrons(sim, node, LANES_ALL);
    }
    return had_wire;
}

void fault_sim_excite(FaultSim *sim, uint32_t node, Lanes lanes)
{
    Lanes *heads = electrons_at(sim, node, CELL_HEAD);
    *heads = lanes_or(*heads, lanes);
}

Lanes fault_sim_in_state(const FaultSim *sim, uint32_t node, Cell state)
{
    const NodeState *found = &sim->nodes[node];
    if (state == CELL_HEAD || state == CELL_TAIL) {
        const uint32_t front = front_of(sim, state);
        return sim->fronts[front].lanes[found->slots[front]];
    }
    const Lanes wire = sim->wire_masks[found->mask];
    if (state == CELL_EMPTY)
        return lanes_not(wire);
    return lanes_without(wire, lanes_or(fault_sim_in_state(sim, node, CELL_HEAD),
                                        fault_sim_in_state(sim, node, CELL_TAIL)));
}

Lanes fault_sim_with_heads(const FaultSim *sim)
{
    const Front *heads = &sim->fronts[sim->heads];
    Lanes lanes = LANES_NONE;
    for (uint32_t slot = 1; slot < heads->end; slot++)
        lanes = lanes_or(lanes, heads->lanes[slot]);
    return lanes;
}

bool fault_sim_save(const FaultSim *sim, Electrons *electrons, Error *error)
{
    electrons->count = 0;
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Front *front = &sim->fronts[front_of(sim, state)];
        for (uint32_t slot = 1; slot < front->end; slot++)
            if (!ARRAY_TRY_PUSH(*electrons, error,
                                (Electron){front->nodes[slot], state, front->lanes[slot]}))
                return false;
    }
    return true;
}

static void toggle(FaultSim *sim, const Electrons *electrons)
{
    for (size_t i = 0; i < electrons->count; i++) {
        const Electron *electron = &electrons->items[i];
        Lanes *lanes = electrons_at(sim, electron->node, electron->state);
        *lanes = lanes_xor(*lanes, electron->lanes);
    }
}

void fault_sim_restore(FaultSim *sim, const Electrons *electrons)
{
    for (uint32_t i = 0; i < FRONTS; i++)
        fault_sim_clear_front(sim, i);
    toggle(sim, electrons);
}

static Lanes compared_lanes(const FaultSim *sim, uint32_t node, const Box *golden)
{
    if (!golden)
        return LANES_ALL;
    if (!box_holds(*golden, wiring_position(&sim->wiring, node)))
        return LANES_NONE;
    return lanes_not(sim->damage_masks[sim->nodes[node].mask]);
}

// Toggling the electrons leaves just the differences, and toggling again undoes that.
Lanes fault_sim_differing(FaultSim *sim, const Electrons *electrons, const Box *golden)
{
    Lanes differing = LANES_NONE;
    toggle(sim, electrons);
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Front *front = &sim->fronts[front_of(sim, state)];
        for (uint32_t slot = 1; slot < front->end; slot++)
            differing =
                lanes_or(differing, lanes_and(front->lanes[slot],
                                              compared_lanes(sim, front->nodes[slot], golden)));
    }
    toggle(sim, electrons);
    return differing;
}
