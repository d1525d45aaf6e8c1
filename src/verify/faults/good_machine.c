#include "verify/faults/good_machine.h"

bool good_create(GoodMachine *good, const Circuit *circuit, Circuit *all_wire, Error *error)
{
    *good = (GoodMachine){all_wire, .roles = {0, 1, 2}};
    if (!wiring_create(&good->wiring, all_wire, error) || !wiring_connect(&good->wiring, error))
        return false;
    good->nodes = memory_try(good->wiring.nodes + 1, sizeof *good->nodes, error);
    if (!good->nodes)
        return false;
    for (size_t i = 0; i < FRONTS; i++)
        if (!ARRAY_TRY_RESERVE(good->fronts[i], good->wiring.nodes + 1, error))
            return false;

    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(all_wire, &cursor); node++) {
        if (cursor.cell != CELL_CONDUCTOR)
            good_add_electron(good, node, cursor.cell);
        else if (circuit_get(circuit, cursor.at) == CELL_EMPTY)
            good->nodes[node].marks = MARK_EMPTY;
    }
    return true;
}

void good_free(GoodMachine *good)
{
    for (size_t i = 0; i < FRONTS; i++)
        ARRAY_FREE(good->fronts[i]);
    free(good->nodes);
    wiring_free(&good->wiring);
    circuit_destroy(good->all_wire);
}

// A breadth-first search. Between steps the next front is free to be its queue.
void good_measure_distances(GoodMachine *good, const Indices *targets)
{
    Indices *queue = &good->fronts[good->roles.next];
    for (uint32_t node = 0; node < good->wiring.nodes; node++)
        good->nodes[node].distance = UINT16_MAX;
    for (size_t i = 0; i < targets->count; i++) {
        good->nodes[targets->items[i]].distance = 0;
        ARRAY_PUSH(*queue, targets->items[i]);
    }
    for (size_t i = 0; i < queue->count; i++) {
        const uint32_t node = queue->items[i], further = good->nodes[node].distance + 1U;
        for (uint32_t side = 0; side < wiring_degree(&good->wiring, node); side++) {
            const uint32_t neighbor = wiring_neighbors(&good->wiring, node)[side];
            if (further >= good->nodes[neighbor].distance)
                continue;
            good->nodes[neighbor].distance = (uint16_t)further;
            ARRAY_PUSH(*queue, neighbor);
        }
    }
    queue->count = 0;
}

void good_add_electron(GoodMachine *good, uint32_t node, Cell state)
{
    const uint32_t front = front_of(good->roles, state);
    good->nodes[node].marks = (uint8_t)(1U << front);
    ARRAY_PUSH(good->fronts[front], node);
}

static void clear_front(GoodMachine *good, uint32_t front)
{
    for (size_t i = 0; i < good->fronts[front].count; i++)
        good->nodes[good->fronts[front].items[i]].marks = 0;
    good->fronts[front].count = 0;
}

void good_clear_electrons(GoodMachine *good)
{
    for (uint32_t front = 0; front < FRONTS; front++)
        clear_front(good, front);
}

void good_edit(GoodMachine *good, Edit edit, const Indices *nodes)
{
    for (size_t i = 0; i < nodes->count; i++) {
        uint8_t *marks = &good->nodes[nodes->items[i]].marks;
        *marks = (uint8_t)(edit == EDIT_CUT ? MARK_EMPTY : *marks & (MARK_EMPTY - 1));
    }
    for (Indices *front = good->fronts; front < good->fronts + FRONTS; front++) {
        size_t kept = 0;
        for (size_t i = 0; i < front->count; i++)
            if (good_is_wire(good, front->items[i]))
                front->items[kept++] = front->items[i];
        front->count = kept;
    }
}

// Both loops write each node and then keep it or not, since a branch could not be predicted.
void good_find_next_heads(GoodMachine *good)
{
    const Indices heads = good->fronts[good->roles.heads];
    const Wiring wiring = good->wiring;
    GoodNode *nodes = good->nodes;
    uint32_t *next = good->fronts[good->roles.next].items;
    size_t touched = 0, fired = 0;
    for (size_t i = 0; i < heads.count; i++) {
        const uint32_t *neighbors = wiring_neighbors(&wiring, heads.items[i]);
        for (uint32_t side = wiring_degree(&wiring, heads.items[i]); side--;) {
            GoodNode *node = &nodes[neighbors[side]];
            next[touched] = neighbors[side];
            touched += !(node->marks | node->heads_around);
            node->heads_around = (uint8_t)(node->heads_around + !node->marks);
        }
    }
    const uint8_t mark = (uint8_t)(1U << good->roles.next);
    for (size_t i = 0; i < touched; i++) {
        GoodNode *node = &nodes[next[i]];
        const bool fires = node->heads_around <= 2;
        node->marks = fires ? mark : 0;
        node->heads_around = 0;
        next[fired] = next[i];
        fired += fires;
    }
    good->fronts[good->roles.next].count = fired;
}

void good_finish_step(GoodMachine *good)
{
    const Roles roles = good->roles;
    clear_front(good, roles.tails);
    good->roles = (Roles){.heads = roles.next, .tails = roles.heads, .next = roles.tails};
}
