#include "verify/timing/response.h"

enum {
    FIRST_ANCHOR = 256 // generations; most pulses have died out by then
};

void response_free(Response *response)
{
    free(response->arrivals);
    free(response->touches);
    ARRAY_FREE(response->touched);
}

static bool touch_neighbors(const Wiring *wiring, uint32_t node, uint32_t after, Response *response,
                            Error *error)
{
    for (uint32_t i = 0; i < wiring_degree(wiring, node); i++) {
        const uint32_t neighbor = wiring_neighbors(wiring, node)[i];
        if (response->touches[neighbor] != NEVER)
            continue;
        response->touches[neighbor] = after;
        if (!ARRAY_TRY_PUSH(response->touched, error, neighbor))
            return false;
    }
    return true;
}

// Copies of one circuit have their bricks in the same order.
static bool note_new_heads(const Miter *miter, const Wiring *wiring, uint32_t after,
                           Response *response, Error *error)
{
    const Circuit *pulsed = sim_layout(miter->pulsed), *resting = sim_layout(miter->resting);
    response->lasts = false;
    for (size_t i = 0; i < pulsed->bricks.count; i++) {
        const Brick *brick = &pulsed->bricks.items[i], *other = &resting->bricks.items[i];
        if (memcmp(brick, other, offsetof(Brick, origin)) == 0)
            continue;
        response->lasts = true;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            for (uint64_t heads = brick_heads(brick, layer) & ~brick_heads(other, layer); heads;
                 heads &= heads - 1) {
                const uint32_t node = wiring_node_in(wiring, &miter->start->bricks.items[i], layer,
                                                     __builtin_ctzll(heads));
                if (!touch_neighbors(wiring, node, after, response, error))
                    return false;
            }
        }
    }
    return true;
}

// The pulse itself is not an arrival, but its echo is. Another port on its cell has it at once.
static void note_arrivals(const Miter *miter, Response *response)
{
    const Ports *ports = &miter->start->ports;
    const uint64_t start = miter->start->generation;
    for (size_t i = 0; i < ports->count; i++) {
        const Trace *trace = sim_trace(miter->pulsed, i);
        const bool shares_pulse = i != response->input && trace_fired(trace, start, start) &&
                                  !trace_fired(sim_trace(miter->resting, i), start, start);
        const uint64_t change = shares_pulse ? start : miter_first_change(miter, i);
        response->arrivals[i] = (Arrival){NEVER};
        if (change != UINT64_MAX)
            response->arrivals[i] =
                (Arrival){(uint32_t)(change - start), !trace_fired(trace, change, change)};
    }
}

static bool reach(Sim *sim, uint64_t generation, Error *error)
{
    return sim_advance(sim, generation, error) && sim_cells(sim, error);
}

// Once the two copies are together in a state that they have been in before, nothing new can
// follow. `anchors` has that earlier state, which is renewed at each power of two (Brent's method).
static bool note_repeat(const Miter *miter, uint32_t after, Circuit *anchors[2], Response *response,
                        Error *error)
{
    const Circuit *present[2] = {sim_layout(miter->pulsed), sim_layout(miter->resting)};
    if (anchors[0] && circuit_same_cells(anchors[0], present[0]) &&
        circuit_same_cells(anchors[1], present[1]))
        response->lasts = false;
    for (size_t i = 0; i < 2 && after >= FIRST_ANCHOR && popcount(after) == 1; i++) {
        circuit_destroy(anchors[i]);
        anchors[i] = circuit_copy(present[i], error);
        if (!anchors[i])
            return false;
    }
    return true;
}

static bool follow_pulse(const Miter *miter, const Wiring *wiring, Pursuit pursuit,
                         Circuit *anchors[2], Response *response, Error *error)
{
    const Census census = circuit_census(miter->start);
    const bool is_still = !census.heads && !census.tails;
    response->lasts = true;
    for (uint32_t after = 0; after <= pursuit.horizon && response->lasts; after++) {
        const uint64_t generation = miter->start->generation + after;
        if (!reach(miter->pulsed, generation, error) ||
            (!is_still && !reach(miter->resting, generation, error)))
            return false;
        if (!note_new_heads(miter, wiring, after, response, error) ||
            !note_repeat(miter, after, anchors, response, error))
            return false;
        if (pursuit.on_progress)
            pursuit.on_progress(pursuit.context, after);
    }
    note_arrivals(miter, response);
    return true;
}

bool response_measure(const Miter *miter, const Wiring *wiring, uint32_t input, Pursuit pursuit,
                      Response *response, Error *error)
{
    const Ports *ports = &miter->start->ports;
    *response = (Response){input, memory_try(ports->count, sizeof(Arrival), error),
                           memory_try(wiring->nodes, sizeof(uint32_t), error)};
    if (!response->arrivals || !response->touches)
        return false;
    for (uint32_t node = 0; node < wiring->nodes; node++)
        response->touches[node] = NEVER;
    if (!sim_restore(miter->resting, miter->start, error) || !miter_pulse(miter, &input, 1, error))
        return false;

    Circuit *anchors[2] = {0};
    const bool followed = follow_pulse(miter, wiring, pursuit, anchors, response, error);
    circuit_destroy(anchors[0]);
    circuit_destroy(anchors[1]);
    return followed;
}
