// A group of up to 512 copies of a circuit, each with its own fault, which are stepped together.
// A cell's state is a few vectors with a bit for each copy, and a fault is a bit of its wire mask.
//
// Only differences from the good machine are kept and followed, so a copy costs time only where its
// fault has had an effect. A front lists the nodes at which some copy differs in having an
// electron.
#pragma once

#include "verify/faults/good_machine.h"
#include "verify/faults/lanes.h"

// Slot 0 has no lanes, and is the slot of every node that is not listed.
typedef struct {
    uint32_t *nodes;
    Lanes *lanes; // aligned for vector loads
    uint32_t end, capacity;
} Front;

typedef struct {
    uint32_t slots[FRONTS];
    uint32_t fault_slot; // its slot in FaultGroup.rewired and .faulty
} NodeSlots;

typedef struct {
    const GoodMachine *good;
    NodeSlots *nodes;
    Front fronts[FRONTS];
    Front rewired;       // the copies in which a node differs in being wire
    ARRAY(Lanes) faulty; // those in which it did so before any edit
    Lanes running;       // the differences of other copies die out
} FaultGroup;

// Every copy starts as the good machine. Free `group` whatever the result.
bool group_create(FaultGroup *group, const GoodMachine *good, Error *error);
void group_free(FaultGroup *group);

// Makes room for one more slot.
void front_grow(Front *front);

static inline void group_clear_front(FaultGroup *group, uint32_t which)
{
    Front *front = &group->fronts[which];
    for (uint32_t slot = 1, end = front->end; slot < end; slot++)
        group->nodes[front->nodes[slot]].slots[which] = 0;
    front->end = 1;
}

// Takes a step, between the halves of the good machine's. It drops the differences at nodes whose
// distance is over `reach`.
typedef void GroupKernel(FaultGroup *group, int32_t reach);
GroupKernel group_step_portable, group_step_avx2, group_step_avx512;

// In one copy, empties a wire cell or fills an empty one.
void group_inject(FaultGroup *group, size_t lane, uint32_t node);
// Edits every copy, before the good machine is edited. Returns those that had wire at a node.
Lanes group_edit(FaultGroup *group, Edit edit, const Indices *nodes);

// The copies in which a node has this state.
Lanes group_in_state(const FaultGroup *group, uint32_t node, Cell state);
// The copies that do not have so many heads.
Lanes group_without_heads(const FaultGroup *group, uint64_t heads);

// A state is a list of these, in which two of one node and kind cancel out in their common lanes.
typedef struct {
    uint32_t node;
    Cell state; // head or tail
    Lanes lanes;
} Electron;

typedef ARRAY(Electron) Electrons;

void group_toggle(FaultGroup *group, const Electron *electron);
// Replaces the list's content.
bool group_save(const FaultGroup *group, Electrons *electrons, Error *error);
// The good machine may be in any state, but is best restored first.
void group_restore(FaultGroup *group, const Electrons *electrons);
// The copies whose electrons are not these. With a `golden` box, only its cells are compared, and
// in each copy only those that are not its own fault.
Lanes group_differing(FaultGroup *group, const Electrons *electrons, const Box *golden);
