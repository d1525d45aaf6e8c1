#include "synth/place/floorplan.h"

#include "base/numbers.h"
#include "base/random.h"
#include "synth/route/grid.h"

// Positions are in fixed point, so that every machine finds the same.
enum {
    FRACTION = 1 << 10,
    FULL_WEIGHT = 1 << 10,
    MOMENTS = 8,
    ROUNDS = 24,
    FIRST_PASSES = 16, // of smoothing, in a round
    LAST_PASSES = 2,
    SITES_A_HUNDRED_TRACKS = 150,
    // In a ring, each register pays for the width again in both turns.
    SITES_A_HUNDRED_IN_A_LARGE_RING = 131,
    LARGE_RING_REGISTERS = 256,
};

typedef struct {
    int64_t sum[2], weight;
} Mean;

typedef struct {
    Indices gates;
    int32_t side; // in cells
} Moment;

typedef struct {
    const Netlist *netlist;
    const GateSchedule *schedule;
    int32_t (*places)[2];
    Moment moments[MOMENTS];
    uint64_t *keys;
} Planner;

int32_t floorplan_side(const Netlist *netlist, uint32_t tracks)
{
    const uint64_t sites = netlist->registers >= LARGE_RING_REGISTERS
                               ? SITES_A_HUNDRED_IN_A_LARGE_RING
                               : SITES_A_HUNDRED_TRACKS;
    return (int32_t)square_root_up(tracks * sites / 100 + 1);
}

// A store is where its register is.
static uint32_t owner(const Planner *planner, uint32_t number)
{
    const Gate *gate = &planner->netlist->gates.items[number];
    return gate->kind == GATE_STORE ? gate->partner : number;
}

static void add_to_mean(Mean *mean, const int32_t place[2], int64_t weight)
{
    mean->sum[0] += place[0] * weight;
    mean->sum[1] += place[1] * weight;
    mean->weight += weight;
}

static void take_mean(const Mean *mean, int32_t place[2])
{
    for (int32_t axis = 0; axis < 2 && mean->weight; axis++)
        place[axis] = (int32_t)(mean->sum[axis] / mean->weight);
}

// A signal that many read goes everywhere anyway, and pulls each of them only a little.
static int64_t edge_weight(const Netlist *netlist, uint32_t from)
{
    return 1 + FULL_WEIGHT / (1 + netlist_fanout(netlist, from));
}

static void smooth_gate(const Planner *planner, uint32_t number)
{
    const Netlist *netlist = planner->netlist;
    const Gate *gate = &netlist->gates.items[number];
    const Gate *fed = gate->kind == GATE_REGISTER ? &netlist->gates.items[gate->partner] : gate;
    Mean mean = {0};
    for (uint32_t pin = 0; pin < gate_arity(fed); pin++)
        add_to_mean(&mean, planner->places[gate_input(fed, pin)],
                    edge_weight(netlist, gate_input(fed, pin)));
    for (uint32_t k = 0; k < netlist_fanout(netlist, number); k++)
        add_to_mean(&mean, planner->places[owner(planner, netlist_readers(netlist, number)[k])],
                    edge_weight(netlist, number));
    add_to_mean(&mean, planner->places[number], mean.weight / 4);
    take_mean(&mean, planner->places[number]);
}

static void smooth(const Planner *planner, bool backwards)
{
    const size_t count = planner->schedule->list.count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = planner->schedule->list.items[backwards ? count - 1 - i : i].gate;
        if (owner(planner, number) == number)
            smooth_gate(planner, number);
    }
}

// The low half of a key is a gate.
static void sort_along(const Planner *planner, uint64_t *keys, size_t count, int32_t axis)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t gate = (uint32_t)keys[i];
        keys[i] = (uint64_t)((int64_t)planner->places[gate][axis] - INT32_MIN) << 32 | gate;
    }
    qsort(keys, count, sizeof *keys, compare_uint64);
}

static int32_t even_place(size_t rank, size_t count, int32_t side)
{
    return (int32_t)((int64_t)side * FRACTION * (2 * (int64_t)rank + 1 - (int64_t)count) /
                     (2 * (int64_t)count));
}

// Sorts the gates into strips along one axis, and each strip along the other.
static void deal_out(const Planner *planner, const Moment *moment, int32_t axis, Mean *means)
{
    const size_t count = moment->gates.count, strips = square_root_up(count);
    uint64_t *keys = planner->keys;
    for (size_t i = 0; i < count; i++)
        keys[i] = moment->gates.items[i];
    sort_along(planner, keys, count, axis);
    for (size_t strip = 0; strip < strips; strip++) {
        const size_t first = count * strip / strips, size = count * (strip + 1) / strips - first;
        sort_along(planner, keys + first, size, !axis);
        for (size_t i = 0; i < size; i++) {
            int32_t place[2];
            place[axis] = even_place(strip, strips, moment->side);
            place[!axis] = even_place(i, size, moment->side);
            add_to_mean(&means[(uint32_t)keys[first + i]], place, 1);
        }
    }
}

static void spread(const Planner *planner, int32_t axis)
{
    const size_t count = planner->netlist->gates.count;
    Mean *means = memory_zeroed(count, sizeof *means);
    for (size_t i = 0; i < MOMENTS; i++)
        deal_out(planner, &planner->moments[i], axis, means);
    for (size_t i = 0; i < count; i++)
        take_mean(&means[i], planner->places[i]);
    free(means);
}

// The schedule is cut into equal stretches, and a gate belongs to each in which it holds a track.
static void list_moments(Planner *planner)
{
    const Netlist *netlist = planner->netlist;
    const ScheduledGate *list = planner->schedule->list.items;
    const size_t count = netlist->gates.count;
    size_t *born = memory_zeroed(count, sizeof *born);
    for (size_t i = 0; i < count; i++) {
        born[list[i].gate] =
            (size_t)list[i].time * MOMENTS / ((size_t)planner->schedule->length + 1);
        Moment *moment = &planner->moments[born[list[i].gate]];
        moment->side = MAX(moment->side, TRACK_PITCH * floorplan_side(netlist, list[i].tracks));
    }
    for (uint32_t number = 0; number < count; number++) {
        const Gate *gate = &netlist->gates.items[number];
        size_t last = gate->is_output || gate->kind == GATE_REGISTER ? MOMENTS - 1 : born[number];
        for (uint32_t k = 0; k < netlist_fanout(netlist, number); k++)
            last = MAX(last, born[netlist_readers(netlist, number)[k]]);
        for (size_t i = born[number]; i <= last && gate->kind != GATE_STORE; i++)
            ARRAY_PUSH(planner->moments[i].gates, number);
    }
    for (size_t i = 1; i < MOMENTS; i++)
        if (!planner->moments[i].side)
            planner->moments[i].side = planner->moments[i - 1].side;
    // Registers keep their sites throughout, so the square must not shrink around them.
    for (size_t i = 0; i < MOMENTS && netlist->is_ring; i++)
        planner->moments[i].side =
            TRACK_PITCH * floorplan_side(netlist, planner->schedule->most_tracks);
    free(born);
}

void floorplan_choose(Netlist *netlist, const GateSchedule *schedule)
{
    const size_t count = netlist->gates.count;
    Planner planner = {netlist, schedule, memory_zeroed(count, sizeof *planner.places),
                       .keys = memory_zeroed(count, sizeof(uint64_t))};
    list_moments(&planner);
    Random random = {0};
    for (size_t i = 0; i < 2 * count; i++)
        planner.places[i / 2][i % 2] = (int32_t)(random_next(&random) % (FRACTION << 10));
    // Much smoothing settles the coarse order, and then a little settles the fine.
    for (int32_t round = 0; round < ROUNDS; round++) {
        for (int32_t pass = 0; pass < 1 + (ROUNDS - round) * FIRST_PASSES / ROUNDS; pass++)
            smooth(&planner, (round + pass) % 2);
        spread(&planner, round % 2);
    }
    for (int32_t pass = 0; pass < LAST_PASSES; pass++)
        smooth(&planner, pass % 2);
    for (uint32_t i = 0; i < count; i++) {
        const int32_t *place = planner.places[owner(&planner, i)];
        netlist->gates.items[i].ideal = (GridPoint){place[0] / FRACTION, place[1] / FRACTION};
    }
    for (size_t i = 0; i < MOMENTS; i++)
        ARRAY_FREE(planner.moments[i].gates);
    free(planner.places);
    free(planner.keys);
}
