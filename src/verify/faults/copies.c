#include "verify/faults/copies.h"

// Only the part that is used takes memory, since it is not cleared.
static Lanes *allocate_lanes(size_t count, Error *error)
{
    Lanes *lanes = aligned_alloc(sizeof *lanes, count * sizeof *lanes);
    if (lanes)
        lanes[0] = LANES_NONE;
    else
        error_set(error, FAULT_SYSTEM, "out of memory");
    return lanes;
}

static bool allocate(Copies *copies, Error *error)
{
    const size_t nodes = copies->wiring.nodes;
    for (size_t i = 0; i < FRONTS; i++) {
        Front *front = &copies->fronts[i];
        *front = (Front){memory_try(nodes + 2, sizeof *front->nodes, error),
                         allocate_lanes(nodes + 2, error), 1};
        if (!front->nodes || !front->lanes)
            return false;
    }
    copies->nodes = memory_try(nodes + 1, sizeof *copies->nodes, error);
    copies->wire_masks = allocate_lanes(nodes + SHARED_MASKS, error);
    copies->damage_masks = allocate_lanes(nodes + SHARED_MASKS, error);
    return copies->nodes && copies->wire_masks && copies->damage_masks;
}

static uint32_t front_of(const Copies *copies, Cell state)
{
    return state == CELL_HEAD ? copies->heads : copies->tails;
}

// Lists the node if need be.
static Lanes *electrons_at(Copies *copies, uint32_t node, Cell state)
{
    Front *front = &copies->fronts[front_of(copies, state)];
    uint32_t *slot = &copies->nodes[node].slots[front_of(copies, state)];
    if (!*slot) {
        *slot = front->end++;
        front->nodes[*slot] = node;
        front->lanes[*slot] = LANES_NONE;
    }
    return &front->lanes[*slot];
}

bool copies_create(Copies *copies, const Circuit *circuit, Circuit *all_wire, InstructionSet set,
                   Error *error)
{
    static CopiesKernel *const kernels[] = {KERNEL_BUILDS(copies_step)};
    *copies = (Copies){all_wire, .heads = 0, .tails = 1, .spare = 2, .mask_count = SHARED_MASKS};
    copies->step = kernels[set];
    if (!wiring_create(&copies->wiring, all_wire, error) || !wiring_connect(&copies->wiring, error))
        return false;
    if (!allocate(copies, error))
        return false;
    copies->wire_masks[MASK_WIRE] = LANES_ALL;
    copies->wire_masks[MASK_EMPTY] = copies->damage_masks[MASK_EMPTY] = LANES_NONE;
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(all_wire, &cursor); node++) {
        if (cursor.cell != CELL_CONDUCTOR)
            *electrons_at(copies, node, cursor.cell) = LANES_ALL;
        else if (circuit_get(circuit, cursor.at) == CELL_EMPTY)
            copies->nodes[node].mask = MASK_EMPTY;
    }
    return true;
}

void copies_free(Copies *copies)
{
    for (size_t i = 0; i < FRONTS; i++) {
        free(copies->fronts[i].nodes);
        free(copies->fronts[i].lanes);
    }
    free(copies->nodes);
    free(copies->wire_masks);
    free(copies->damage_masks);
    wiring_free(&copies->wiring);
    circuit_destroy(copies->all_wire);
}

static void remove_electrons(Copies *copies, uint32_t node, Lanes lanes)
{
    for (size_t i = 0; i < FRONTS; i++) {
        Lanes *listed = &copies->fronts[i].lanes[copies->nodes[node].slots[i]];
        *listed = lanes_without(*listed, lanes);
    }
}

void copies_damage(Copies *copies, size_t lane, Vec3 at)
{
    const uint32_t node = wiring_node(&copies->wiring, at);
    uint32_t *mask = &copies->nodes[node].mask;
    if (*mask < SHARED_MASKS) {
        copies->wire_masks[copies->mask_count] = copies->wire_masks[*mask];
        copies->damage_masks[copies->mask_count] = LANES_NONE;
        *mask = copies->mask_count++;
    }
    Lanes damaged = LANES_NONE;
    lanes_add(&damaged, lane);
    copies->wire_masks[*mask] = lanes_xor(copies->wire_masks[*mask], damaged);
    lanes_add(&copies->damage_masks[*mask], lane);
    remove_electrons(copies, node, damaged);
}

Lanes copies_edit(Copies *copies, Edit edit, const Cells *cells)
{
    const uint32_t shared = edit == EDIT_CUT ? MASK_EMPTY : MASK_WIRE;
    Lanes had_wire = LANES_NONE;
    for (size_t i = 0; i < cells->count; i++) {
        const uint32_t node = wiring_node(&copies->wiring, cells->items[i]);
        uint32_t *mask = &copies->nodes[node].mask;
        had_wire = lanes_or(had_wire, copies->wire_masks[*mask]);
        if (*mask < SHARED_MASKS)
            *mask = shared;
        else
            copies->wire_masks[*mask] = copies->wire_masks[shared];
        if (edit == EDIT_CUT)
            remove_electrons(copies, node, LANES_ALL);
    }
    return had_wire;
}

void copies_excite(Copies *copies, uint32_t node, Lanes lanes)
{
    Lanes *heads = electrons_at(copies, node, CELL_HEAD);
    *heads = lanes_or(*heads, lanes);
}

Lanes copies_in_state(const Copies *copies, uint32_t node, Cell state)
{
    const NodeState *found = &copies->nodes[node];
    if (state == CELL_HEAD || state == CELL_TAIL) {
        const uint32_t front = front_of(copies, state);
        return copies->fronts[front].lanes[found->slots[front]];
    }
    const Lanes wire = copies->wire_masks[found->mask];
    if (state == CELL_EMPTY)
        return lanes_not(wire);
    return lanes_without(wire, lanes_or(copies_in_state(copies, node, CELL_HEAD),
                                        copies_in_state(copies, node, CELL_TAIL)));
}

Lanes copies_with_heads(const Copies *copies)
{
    const Front *heads = &copies->fronts[copies->heads];
    Lanes lanes = LANES_NONE;
    for (uint32_t slot = 1; slot < heads->end; slot++)
        lanes = lanes_or(lanes, heads->lanes[slot]);
    return lanes;
}

bool copies_save(const Copies *copies, Electrons *electrons, Error *error)
{
    electrons->count = 0;
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Front *front = &copies->fronts[front_of(copies, state)];
        for (uint32_t slot = 1; slot < front->end; slot++)
            if (!ARRAY_TRY_PUSH(*electrons, error,
                                (Electron){front->nodes[slot], state, front->lanes[slot]}))
                return false;
    }
    return true;
}

static void toggle(Copies *copies, const Electrons *electrons)
{
    for (size_t i = 0; i < electrons->count; i++) {
        const Electron *electron = &electrons->items[i];
        Lanes *lanes = electrons_at(copies, electron->node, electron->state);
        *lanes = lanes_xor(*lanes, electron->lanes);
    }
}

void copies_restore(Copies *copies, const Electrons *electrons)
{
    for (uint32_t i = 0; i < FRONTS; i++)
        copies_clear_front(copies, i);
    toggle(copies, electrons);
}

static Lanes compared_lanes(const Copies *copies, uint32_t node, const Box *golden)
{
    if (!golden)
        return LANES_ALL;
    if (!box_holds(*golden, wiring_position(&copies->wiring, node)))
        return LANES_NONE;
    return lanes_not(copies->damage_masks[copies->nodes[node].mask]);
}

// Toggling the electrons leaves just the differences, and toggling again undoes that.
Lanes copies_differing(Copies *copies, const Electrons *electrons, const Box *golden)
{
    Lanes differing = LANES_NONE;
    toggle(copies, electrons);
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Front *front = &copies->fronts[front_of(copies, state)];
        for (uint32_t slot = 1; slot < front->end; slot++)
            differing =
                lanes_or(differing, lanes_and(front->lanes[slot],
                                              compared_lanes(copies, front->nodes[slot], golden)));
    }
    toggle(copies, electrons);
    return differing;
}
