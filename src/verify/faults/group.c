#include "verify/faults/group.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 64
};

void front_grow(Front *front)
{
    if (front->end < front->capacity)
        return;
    front->capacity = MAX(2 * front->capacity, FIRST_CAPACITY);
    front->nodes = memory_resize(front->nodes, front->capacity, sizeof *front->nodes);
    Lanes *lanes = memory_check(aligned_alloc(sizeof *lanes, front->capacity * sizeof *lanes));
    if (front->lanes)
        memcpy(lanes, front->lanes, front->end * sizeof *lanes);
    free(front->lanes);
    front->lanes = lanes;
}

static uint32_t front_add(Front *front, uint32_t node)
{
    front_grow(front);
    front->nodes[front->end] = node;
    front->lanes[front->end] = LANES_NONE;
    return front->end++;
}

static void front_free(Front *front)
{
    free(front->nodes);
    free(front->lanes);
}

bool group_create(FaultGroup *group, const GoodMachine *good, Error *error)
{
    *group = (FaultGroup){good, memory_try(good->wiring.nodes + 1, sizeof(NodeSlots), error)};
    for (size_t i = 0; i < FRONTS; i++)
        front_add(&group->fronts[i], 0);
    front_add(&group->rewired, 0);
    ARRAY_PUSH(group->faulty, LANES_NONE);
    return group->nodes != NULL;
}

void group_free(FaultGroup *group)
{
    for (size_t i = 0; i < FRONTS; i++)
        front_free(&group->fronts[i]);
    front_free(&group->rewired);
    ARRAY_FREE(group->faulty);
    free(group->nodes);
}

void group_toggle(FaultGroup *group, const Electron *electron)
{
    const uint32_t which = front_of(group->good->roles, electron->state);
    Front *front = &group->fronts[which];
    uint32_t *slot = &group->nodes[electron->node].slots[which];
    if (!*slot)
        *slot = front_add(front, electron->node);
    front->lanes[*slot] = lanes_xor(front->lanes[*slot], electron->lanes);
}

void group_inject(FaultGroup *group, size_t lane, uint32_t node)
{
    uint32_t *slot = &group->nodes[node].fault_slot;
    if (!*slot) {
        *slot = front_add(&group->rewired, node);
        ARRAY_PUSH(group->faulty, LANES_NONE);
    }
    lanes_add(&group->rewired.lanes[*slot], lane);
    lanes_add(&group->faulty.items[*slot], lane);
    for (Electron lost = {node, CELL_HEAD}; lost.state <= CELL_TAIL; lost.state++) {
        lanes_add(&lost.lanes, lane);
        if (good_has(group->good, node, front_of(group->good->roles, lost.state)))
            group_toggle(group, &lost);
    }
}

Lanes group_edit(FaultGroup *group, Edit edit, const Indices *nodes)
{
    Lanes had_wire = LANES_NONE;
    for (size_t i = 0; i < nodes->count; i++) {
        const NodeSlots *slots = &group->nodes[nodes->items[i]];
        had_wire =
            lanes_or(had_wire, lanes_not(group_in_state(group, nodes->items[i], CELL_EMPTY)));
        group->rewired.lanes[slots->fault_slot] = LANES_NONE;
        for (size_t front = 0; front < FRONTS && edit == EDIT_CUT; front++)
            group->fronts[front].lanes[slots->slots[front]] = LANES_NONE;
    }
    return had_wire;
}

Lanes group_in_state(const FaultGroup *group, uint32_t node, Cell state)
{
    const NodeSlots *slots = &group->nodes[node];
    if (state == CELL_HEAD || state == CELL_TAIL) {
        const uint32_t front = front_of(group->good->roles, state);
        const Lanes differing = group->fronts[front].lanes[slots->slots[front]];
        return good_has(group->good, node, front) ? lanes_not(differing) : differing;
    }
    const Lanes rewired = group->rewired.lanes[slots->fault_slot];
    const Lanes empty = good_is_wire(group->good, node) ? rewired : lanes_not(rewired);
    if (state == CELL_EMPTY)
        return empty;
    return lanes_not(lanes_or(empty, lanes_or(group_in_state(group, node, CELL_HEAD),
                                              group_in_state(group, node, CELL_TAIL))));
}

Lanes group_without_heads(const FaultGroup *group, uint64_t heads)
{
    const GoodMachine *good = group->good;
    const Front *front = &group->fronts[good->roles.heads];
    uint64_t gained[LANE_COUNT] = {0}, lost[LANE_COUNT] = {0};
    for (uint32_t slot = 1; slot < front->end; slot++)
        lanes_tally(front->lanes[slot],
                    good_has(good, front->nodes[slot], good->roles.heads) ? lost : gained);
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        gained[lane] += good->fronts[good->roles.heads].count - lost[lane];
    return lanes_outside(gained, heads, heads);
}

bool group_save(const FaultGroup *group, Electrons *electrons, Error *error)
{
    electrons->count = 0;
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Indices *shared = &group->good->fronts[front_of(group->good->roles, state)];
        const Front *front = &group->fronts[front_of(group->good->roles, state)];
        if (!ARRAY_TRY_RESERVE(*electrons, electrons->count + shared->count + front->end, error))
            return false;
        for (size_t i = 0; i < shared->count; i++)
            ARRAY_PUSH(*electrons, (Electron){shared->items[i], state, LANES_ALL});
        for (uint32_t slot = 1; slot < front->end; slot++)
            ARRAY_PUSH(*electrons, (Electron){front->nodes[slot], state, front->lanes[slot]});
    }
    return true;
}

// Turns differences from the good machine into differences from these electrons, or back.
static void change_reference(FaultGroup *group, const Electrons *electrons)
{
    for (size_t i = 0; i < electrons->count; i++)
        group_toggle(group, &electrons->items[i]);
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Indices *shared = &group->good->fronts[front_of(group->good->roles, state)];
        for (size_t i = 0; i < shared->count; i++)
            group_toggle(group, &(Electron){shared->items[i], state, LANES_ALL});
    }
}

void group_restore(FaultGroup *group, const Electrons *electrons)
{
    for (uint32_t i = 0; i < FRONTS; i++)
        group_clear_front(group, i);
    change_reference(group, electrons);
}

static Lanes compared_lanes(const FaultGroup *group, uint32_t node, const Box *golden)
{
    if (!golden)
        return LANES_ALL;
    if (!box_holds(*golden, wiring_position(&group->good->wiring, node)))
        return LANES_NONE;
    return lanes_not(group->faulty.items[group->nodes[node].fault_slot]);
}

Lanes group_differing(FaultGroup *group, const Electrons *electrons, const Box *golden)
{
    Lanes differing = LANES_NONE;
    change_reference(group, electrons);
    for (Cell state = CELL_HEAD; state <= CELL_TAIL; state++) {
        const Front *front = &group->fronts[front_of(group->good->roles, state)];
        for (uint32_t slot = 1; slot < front->end; slot++)
            differing =
                lanes_or(differing, lanes_and(front->lanes[slot],
                                              compared_lanes(group, front->nodes[slot], golden)));
    }
    change_reference(group, electrons);
    return differing;
}
