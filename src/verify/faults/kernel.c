// One generation of a group's differences. It is built once for each instruction set.
//
// A node can come to differ only if a head beside it differs, or if it differs now itself.
#include "engines/vector/bits.h"
#include "verify/faults/group.h"

#include <string.h>

enum {
    PARTS = sizeof(Lanes) / sizeof(Bits),
    HEADS_AHEAD = 4,
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare
#define FOR_EACH_PART(part) _Pragma("GCC unroll 4") for (size_t part = 0; part < PARTS; part++)

typedef struct {
    NodeSlots *nodes;
    const GoodNode *good;
    Wiring wiring;
    const Lanes *rewired, *heads, *tails;
    Front next;
    Roles roles;
    int32_t reach;
    Bits running[PARTS];
} Step;

// A vector that is given as its differences from the good machine.
typedef struct {
    const Bits *differing;
    uint64_t good; // all ones or all zeroes
} Relative;

INLINE Relative relative(const Step *step, uint32_t node, const Lanes *differing, uint32_t mark)
{
    return (Relative){(const Bits *)differing, -(uint64_t)(step->good[node].marks >> mark & 1)};
}

INLINE Relative heads_at(const Step *step, uint32_t node)
{
    return relative(step, node, &step->heads[step->nodes[node].slots[step->roles.heads]],
                    step->roles.heads);
}

INLINE Bits absolute(Relative vector, size_t part)
{
    return vector.differing[part] ^ vector.good;
}

// The copies in which a node has one or two heads around it.
INLINE void find_excited(const Step *step, uint32_t node, Bits excited[PARTS])
{
    const uint32_t *neighbors = wiring_neighbors(&step->wiring, node);
    const uint32_t degree = wiring_degree(&step->wiring, node);
    if (degree == 2) {
        const Relative before = heads_at(step, neighbors[0]), after = heads_at(step, neighbors[1]);
        FOR_EACH_PART(part)
        excited[part] = absolute(before, part) | absolute(after, part);
        return;
    }
    Bits one[PARTS] = {0}, two[PARTS] = {0}, three[PARTS] = {0};
    for (uint32_t i = 0; i < degree; i++) {
        const Relative heads = heads_at(step, neighbors[i]);
        FOR_EACH_PART(part)
        {
            three[part] |= two[part] & absolute(heads, part);
            two[part] |= one[part] & absolute(heads, part);
            one[part] |= absolute(heads, part);
        }
    }
    FOR_EACH_PART(part)
    excited[part] = one[part] & ~three[part];
}

INLINE bool is_open(const Step *step, uint32_t node)
{
    return !step->nodes[node].slots[step->roles.next] && step->good[node].distance <= step->reach;
}

// Lists the node if it fires in a copy and not in the good machine, or the other way round.
INLINE void evaluate(Step *step, uint32_t node)
{
    if (step->next.end == step->next.capacity)
        front_grow(&step->next);
    const NodeSlots *slots = &step->nodes[node];
    const Roles roles = step->roles;
    const Relative heads = heads_at(step, node),
                   tails =
                       relative(step, node, &step->tails[slots->slots[roles.tails]], roles.tails),
                   empty = relative(step, node, &step->rewired[slots->fault_slot], FRONTS);
    const uint64_t good_fires = -(uint64_t)(step->good[node].marks >> roles.next & 1);
    Bits excited[PARTS], any = {0};
    find_excited(step, node, excited);
    Bits *differing = (Bits *)&step->next.lanes[step->next.end];
    FOR_EACH_PART(part)
    {
        const Bits blocked = absolute(heads, part) | absolute(tails, part) | absolute(empty, part);
        differing[part] = ((excited[part] & ~blocked) ^ good_fires) & step->running[part];
        any |= differing[part];
    }
    const bool differs = !is_zero(any);
    step->next.nodes[step->next.end] = node;
    step->nodes[node].slots[step->roles.next] = differs ? step->next.end : 0;
    step->next.end += differs;
}

// A head's neighbours are three look-ups away, and each would miss the cache. So each is fetched
// some heads earlier than the next. Most cells have two neighbours.
INLINE void prefetch_ahead(const Step *step, const Front *heads, uint32_t slot)
{
    const Wiring *wiring = &step->wiring;
    if (slot + 3 * HEADS_AHEAD >= heads->end)
        return;
    __builtin_prefetch(&wiring->first_edge[heads->nodes[slot + 3 * HEADS_AHEAD]]);
    __builtin_prefetch(wiring_neighbors(wiring, heads->nodes[slot + 2 * HEADS_AHEAD]));
    const uint32_t node = heads->nodes[slot + HEADS_AHEAD];
    if (wiring_degree(wiring, node) >= 2) {
        __builtin_prefetch(&step->nodes[wiring_neighbors(wiring, node)[0]]);
        __builtin_prefetch(&step->nodes[wiring_neighbors(wiring, node)[1]]);
    }
}

INLINE void follow_heads(Step *step, const Front *heads)
{
    for (uint32_t slot = 1; slot < heads->end; slot++) {
        prefetch_ahead(step, heads, slot);
        const uint32_t *neighbors = wiring_neighbors(&step->wiring, heads->nodes[slot]);
        const uint32_t degree = wiring_degree(&step->wiring, heads->nodes[slot]);
        for (uint32_t i = 0; i < degree; i++)
            if (is_open(step, neighbors[i]))
                evaluate(step, neighbors[i]);
    }
}

// Whether the node has a head beside it, and no copy differs in those heads. If one did, the node
// has been evaluated already.
INLINE bool has_common_head_beside(const Step *step, uint32_t node)
{
    const uint32_t *neighbors = wiring_neighbors(&step->wiring, node);
    bool found = false;
    for (uint32_t i = wiring_degree(&step->wiring, node); i--;) {
        if (step->nodes[neighbors[i]].slots[step->roles.heads])
            return false;
        found |= step->good[neighbors[i]].marks >> step->roles.heads & 1;
    }
    return found;
}

INLINE void revisit(Step *step, const Front *front)
{
    for (uint32_t slot = 1; slot < front->end; slot++) {
        const uint32_t node = front->nodes[slot];
        if (step->good[node].marks && is_open(step, node) && has_common_head_beside(step, node))
            evaluate(step, node);
    }
}

void KERNEL_NAME(group_step)(FaultGroup *group, int32_t reach)
{
    const Roles roles = group->good->roles;
    const Front heads = group->fronts[roles.heads], tails = group->fronts[roles.tails];
    Step step = {group->nodes, group->good->nodes, group->good->wiring,       group->rewired.lanes,
                 heads.lanes,  tails.lanes,        group->fronts[roles.next], roles,
                 reach};
    memcpy(step.running, &group->running, sizeof step.running);

    follow_heads(&step, &heads);
    revisit(&step, &heads);
    revisit(&step, &tails);
    revisit(&step, &group->rewired);

    group->fronts[roles.next] = step.next;
    group_clear_front(group, roles.tails);
}
