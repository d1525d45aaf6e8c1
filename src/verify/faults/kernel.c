// One generation of all the copies. It is built once for each instruction set.
#include "engines/vector/bits.h"
#include "verify/faults/fault_sim.h"

#include <string.h>

enum {
    PARTS = sizeof(Lanes) / sizeof(Bits),
    HEADS_AHEAD = 4,
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare
#define FOR_EACH_PART(part) _Pragma("GCC unroll 4") for (size_t part = 0; part < PARTS; part++)

typedef struct {
    const NodeState *nodes;
    const Wiring *wiring;
    const Lanes *wire, *heads, *tails;
    uint32_t head_front, tail_front;
    Bits running[PARTS];
} Step;

INLINE const Bits *heads_at(const Step *step, uint32_t node)
{
    return (const Bits *)&step->heads[step->nodes[node].slots[step->head_front]];
}

// Sets `conductors`, and says whether any of them is in a copy that has one of the `beside` heads.
INLINE bool may_fire(const Step *step, uint32_t node, const Bits *beside, Bits conductors[PARTS])
{
    const NodeState *state = &step->nodes[node];
    const Bits *wire = (const Bits *)&step->wire[state->mask];
    const Bits *heads = heads_at(step, node);
    const Bits *tails = (const Bits *)&step->tails[state->slots[step->tail_front]];
    Bits any = {0};
    FOR_EACH_PART(part)
    {
        conductors[part] = wire[part] & step->running[part] & ~(heads[part] | tails[part]);
        any |= conductors[part] & beside[part];
    }
    return !is_zero(any);
}

// Keeps the conductors that have one or two heads around them.
INLINE bool fire(const Step *step, uint32_t node, const Bits conductors[PARTS], Bits *fired)
{
    const uint32_t *neighbors = wiring_neighbors(step->wiring, node);
    const uint32_t degree = wiring_degree(step->wiring, node);
    Bits any = {0};
    FOR_EACH_PART(part)
    {
        Bits one = heads_at(step, neighbors[0])[part], two = {0}, three = {0};
        for (uint32_t i = 1; i < degree; i++) {
            const Bits heads = heads_at(step, neighbors[i])[part];
            three |= two & heads;
            two |= one & heads;
            one |= heads;
        }
        fired[part] = conductors[part] & one & ~three;
        any |= fired[part];
    }
    return !is_zero(any);
}

// A head's neighbours are three look-ups away, and each would miss the cache. So each is fetched
// some heads earlier than the next. Most cells have two neighbours.
INLINE void prefetch_ahead(const Step *step, const Front *heads, uint32_t slot)
{
    const Wiring *wiring = step->wiring;
    if (slot + 3 * HEADS_AHEAD >= heads->end)
        return;
    __builtin_prefetch(&wiring->first_edge[heads->nodes[slot + 3 * HEADS_AHEAD]]);
    __builtin_prefetch(wiring_neighbors(wiring, heads->nodes[slot + 2 * HEADS_AHEAD]));
    const uint32_t node = heads->nodes[slot + HEADS_AHEAD];
    if (wiring_degree(wiring, node) >= 2) {
        __builtin_prefetch(&step->nodes[wiring_neighbors(wiring, node)[0]]);
        __builtin_prefetch(&step->nodes[wiring_neighbors(wiring, node)[1]]);
    }
    // Fronts keep much the same order, so the tail behind a head has about the same slot.
    __builtin_prefetch(&step->heads[slot + 2 * HEADS_AHEAD]);
    __builtin_prefetch(&step->tails[slot + 2 * HEADS_AHEAD]);
}

void KERNEL_NAME(fault_sim_step)(FaultSim *sim)
{
    const Front heads = sim->fronts[sim->heads];
    const uint32_t next_front = sim->spare;
    Front next = sim->fronts[next_front];
    const Wiring wiring = sim->wiring;
    NodeState *nodes = sim->nodes;
    Step step = {nodes,      &wiring,   sim->wire_masks, heads.lanes, sim->fronts[sim->tails].lanes,
                 sim->heads, sim->tails};
    memcpy(step.running, &sim->running, sizeof step.running);

    for (uint32_t slot = 1; slot < heads.end; slot++) {
        prefetch_ahead(&step, &heads, slot);
        const uint32_t *neighbors = wiring_neighbors(&wiring, heads.nodes[slot]);
        const uint32_t degree = wiring_degree(&wiring, heads.nodes[slot]);
        for (uint32_t i = 0; i < degree; i++) {
            const uint32_t node = neighbors[i];
            Bits conductors[PARTS];
            if (nodes[node].slots[next_front] ||
                !may_fire(&step, node, (const Bits *)&heads.lanes[slot], conductors))
                continue;
            if (fire(&step, node, conductors, (Bits *)&next.lanes[next.end])) {
                next.nodes[next.end] = node;
                nodes[node].slots[next_front] = next.end++;
            }
        }
    }
    sim->fronts[next_front] = next;
    fault_sim_clear_front(sim, sim->tails);
    sim->spare = sim->tails;
    sim->tails = sim->heads;
    sim->heads = next_front;
}
