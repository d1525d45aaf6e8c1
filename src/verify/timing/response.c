#include "verify/timing/response.h"

#include "circuit/limits.h"

enum {
    FIRST_ANCHOR = 256 // generations; most pulses have died out by then
};

bool twins_create(Twins *twins, Circuit *circuit, const SimOptions *options, uint32_t horizon,
                  Error *error)
{
    const uint64_t cycle = MAX(circuit->timing.of[TIMING_CYCLE], 1),
                   start = roundup(circuit->generation, cycle);
    *twins = (Twins){.resting = sim_create(circuit, options, error), .horizon = horizon};
    if (!twins->resting)
        return false;
    if (start > LIMIT_GENERATION - horizon)
        return fail_input(error, "the circuit is too near the last generation that there is");
    if (!sim_advance(twins->resting, start, error) || !sim_cells(twins->resting, error))
        return false;
    twins->start = circuit_copy(sim_layout(twins->resting), error);
    Circuit *copy = twins->start ? circuit_copy(twins->start, error) : NULL;
    twins->pulsed = copy ? sim_create(copy, options, error) : NULL;
    if (!twins->pulsed || !wiring_create(&twins->wiring, twins->start, error))
        return false;
    return wiring_connect(&twins->wiring, error);
}

void twins_free(Twins *twins)
{
    wiring_free(&twins->wiring);
    sim_destroy(twins->pulsed);
    sim_destroy(twins->resting);
    circuit_destroy(twins->start);
}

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
static bool note_new_heads(const Twins *twins, uint32_t after, Response *response, Error *error)
{
    const Circuit *pulsed = sim_layout(twins->pulsed), *resting = sim_layout(twins->resting);
    response->lasts = false;
    for (size_t i = 0; i < pulsed->bricks.count; i++) {
        const Brick *brick = &pulsed->bricks.items[i], *other = &resting->bricks.items[i];
        if (memcmp(brick, other, offsetof(Brick, origin)) == 0)
            continue;
        response->lasts = true;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            for (uint64_t heads = brick_heads(brick, layer) & ~brick_heads(other, layer); heads;
                 heads &= heads - 1) {
                const uint32_t node = wiring_node_in(&twins->wiring, &twins->start->bricks.items[i],
                                                     layer, __builtin_ctzll(heads));
                if (!touch_neighbors(&twins->wiring, node, after, response, error))
                    return false;
            }
        }
    }
    return true;
}

// The pulse itself is not an arrival, but its echo is.
static void note_arrivals(const Twins *twins, uint32_t after, Response *response)
{
    const Ports *ports = &twins->start->ports;
    for (size_t i = 0; i < ports->count; i++) {
        if (response->arrivals[i].after != NEVER || (i == response->input && after == 0))
            continue;
        const bool fires = circuit_get(sim_layout(twins->pulsed), ports->items[i].at) == CELL_HEAD;
        if (fires != (circuit_get(sim_layout(twins->resting), ports->items[i].at) == CELL_HEAD))
            response->arrivals[i] = (Arrival){after, !fires};
    }
}

static bool reach(Sim *sim, uint64_t generation, Error *error)
{
    return sim_advance(sim, generation, error) && sim_cells(sim, error);
}

// Once the two copies are together in a state that they have been in before, nothing new can
// follow. `anchors` has that earlier state, which is renewed at each power of two (Brent's method).
static bool note_repeat(const Twins *twins, uint32_t after, Circuit *anchors[2], Response *response,
                        Error *error)
{
    const Circuit *present[2] = {sim_layout(twins->pulsed), sim_layout(twins->resting)};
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

static bool follow_pulse(const Twins *twins, Circuit *anchors[2], Response *response, Error *error)
{
    const Census census = circuit_census(twins->start);
    const bool is_still = !census.heads && !census.tails;
    response->lasts = true;
    for (uint32_t after = 0; after <= twins->horizon && response->lasts; after++) {
        const uint64_t generation = twins->start->generation + after;
        if (!reach(twins->pulsed, generation, error) ||
            (!is_still && !reach(twins->resting, generation, error)))
            return false;
        if (!note_new_heads(twins, after, response, error) ||
            !note_repeat(twins, after, anchors, response, error))
            return false;
        note_arrivals(twins, after, response);
    }
    return true;
}

bool response_measure(const Twins *twins, uint32_t input, Response *response, Error *error)
{
    const Ports *ports = &twins->start->ports;
    *response = (Response){input, memory_try(ports->count, sizeof(Arrival), error),
                           memory_try(twins->wiring.nodes, sizeof(uint32_t), error)};
    if (!response->arrivals || !response->touches)
        return false;
    for (size_t i = 0; i < ports->count; i++)
        response->arrivals[i].after = NEVER;
    for (uint32_t node = 0; node < twins->wiring.nodes; node++)
        response->touches[node] = NEVER;
    if (!sim_restore(twins->resting, twins->start, error) ||
        !sim_restore(twins->pulsed, twins->start, error))
        return false;
    if (!sim_pulse(twins->pulsed, ports->items[input].at, error))
        return false;
    Circuit *anchors[2] = {0};
    const bool followed = follow_pulse(twins, anchors, response, error);
    circuit_destroy(anchors[0]);
    circuit_destroy(anchors[1]);
    return followed;
}
