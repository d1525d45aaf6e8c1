#include "synth/fit/plan.h"

enum {
    COPY_A,
    COPY_C,
    COPY_B, // which only some outputs need
    COPIES,
};

// A voter has wire of its own from each copy's gate. Otherwise one cut might both spoil the copy's
// registers and hide the result from the XOR.
enum {
    VOTER_STRAND = 1
};

typedef struct {
    const Netlist *netlist;
    bool survives;
    GatePlan plan;
    Feed *images[COPIES];
    Map known; // a gate's kind and feeds -> its number, plus one
} Planner;

static Feed add_gate(Planner *planner, FitKind kind, Feed a, Feed b, uint32_t label)
{
    ARRAY_PUSH(planner->plan.gates, (PlannedGate){kind, {a, b}, label});
    planner->plan.registers += fit_is_register(kind);
    return (Feed){FEED_GATE, (uint32_t)planner->plan.gates.count - 1};
}

static uint64_t key_of_feed(Feed feed)
{
    return ((uint64_t)feed.number * COPIES + feed.strand) * 2 + (feed.kind == FEED_GATE);
}

// The gates that stand for an AND may be there already.
static Feed find_gate(Planner *planner, FitKind kind, Feed a, Feed b, uint32_t label)
{
    if (!planner->survives)
        return add_gate(planner, kind, a, b, label);
    const uint64_t first = key_of_feed(a), second = key_of_feed(b);
    const bool swaps = kind == FIT_XOR && first > second;
    const uint64_t key =
        (uint64_t)kind << 60 | (swaps ? second << 30 | first : first << 30 | second);
    if (!map_get(&planner->known, key))
        map_put(&planner->known, key, add_gate(planner, kind, a, b, label).number + 1);
    return (Feed){FEED_GATE, (uint32_t)map_get(&planner->known, key) - 1};
}

// It is `a` unless the two differ. An adder has the gate for that already.
static Feed add_fail_safe_and(Planner *planner, const Gate *gate, Feed a, Feed b)
{
    const Netlist *netlist = planner->netlist;
    FitKind kind = FIT_AND_NOT;
    for (uint32_t i = 0; i < netlist_fanout(netlist, gate->inputs[0]); i++) {
        const Gate *other = &netlist->gates.items[netlist_readers(netlist, gate->inputs[0])[i]];
        if (other->kind == GATE_XOR &&
            (other->inputs[0] == gate->inputs[1] || other->inputs[1] == gate->inputs[1]))
            kind = FIT_XOR;
    }
    return find_gate(planner, FIT_AND_NOT, a, find_gate(planner, kind, a, b, gate->label),
                     gate->label);
}

static Feed copy_gate(Planner *planner, const Gate *gate, const Feed *images)
{
    const Feed none = {FEED_NOTHING};
    const Feed a = gate_arity(gate) > 0 ? images[gate->inputs[0]] : none;
    const Feed b = gate_arity(gate) > 1 ? images[gate->inputs[1]] : none;
    switch (gate->kind) {
    case GATE_REGISTER:
    case GATE_CLOCK:
        return add_gate(planner, gate->initial ? FIT_SET_REGISTER : FIT_REGISTER, a, b,
                        gate->label);
    case GATE_AND_NOT:
        return find_gate(planner, FIT_AND_NOT, a, b, gate->label);
    case GATE_OR:
        return add_gate(planner, FIT_OR, a, b, gate->label);
    case GATE_XOR:
        return find_gate(planner, FIT_XOR, a, b, gate->label);
    case GATE_AND:
        return planner->survives ? add_fail_safe_and(planner, gate, a, b)
                                 : add_gate(planner, FIT_AND, a, b, gate->label);
    default:
        return a;
    }
}

static void add_copy(Planner *planner, uint32_t copy, const bool *is_needed)
{
    const Netlist *netlist = planner->netlist;
    const Gate *gates = netlist->gates.items;
    Feed *images = planner->images[copy];
    for (uint32_t i = 0; i < netlist->inputs.count; i++)
        images[netlist->inputs.items[i]] = (Feed){FEED_INPUT, i, copy};
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        if ((!is_needed || is_needed[i]) && gates[i].kind != GATE_INPUT)
            images[i] = copy_gate(planner, &gates[i], images);
    // A clock is a register that keeps its 1.
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        if (images[i].kind && (gates[i].kind == GATE_REGISTER || gates[i].kind == GATE_CLOCK))
            planner->plan.gates.items[images[i].number].inputs[0] =
                images[gates[i].kind == GATE_CLOCK ? i : gates[i].partner];
}

// The gates that no cut can make fire when they should not.
static bool *find_fail_low(const Netlist *netlist)
{
    bool *fails_low = memory_zeroed(netlist->gates.count + 1, sizeof *fails_low);
    for (size_t i = 0; i < netlist->gates.count; i++) {
        const Gate *gate = &netlist->gates.items[i];
        fails_low[i] = gate->kind == GATE_INPUT || gate->kind == GATE_CLOCK ||
                       gate->kind == GATE_ZERO || gate->kind == GATE_BUFFER ||
                       gate->kind == GATE_OR;
        for (uint32_t pin = 0; pin < gate_arity(gate); pin++)
            fails_low[i] &= fails_low[gate_input(gate, pin)];
    }
    return fails_low;
}

// The gates that can reach an output, but for the outputs that are `excused`.
static bool *find_needed(const Netlist *netlist, const bool *excused)
{
    bool *is_needed = memory_zeroed(netlist->gates.count + 1, sizeof *is_needed);
    Indices stack = {0};
    for (size_t i = 0; i < netlist->outputs.count; i++)
        if (!excused || !excused[netlist->outputs.items[i]])
            ARRAY_PUSH(stack, netlist->outputs.items[i]);
    while (stack.count) {
        const uint32_t number = stack.items[--stack.count];
        const Gate *gate = &netlist->gates.items[number];
        if (is_needed[number])
            continue;
        is_needed[number] = true;
        for (uint32_t pin = 0; pin < gate_arity(gate); pin++)
            ARRAY_PUSH(stack, gate_input(gate, pin));
        if (gate->kind == GATE_REGISTER)
            ARRAY_PUSH(stack, gate->partner);
    }
    ARRAY_FREE(stack);
    return is_needed;
}

static PlannedOutputPort add_voter(Planner *planner, uint32_t gate, bool fails_low)
{
    const uint32_t label = planner->netlist->gates.items[gate].label;
    PlannedOutputPort port = {{planner->images[COPY_A][gate], planner->images[COPY_C][gate]}};
    Feed stray = {FEED_NOTHING};
    for (size_t i = 0; i < COUNT_OF(port.feeds); i++)
        if (port.feeds[i].kind == FEED_GATE && planner->netlist->registers)
            port.feeds[i].strand = VOTER_STRAND;
    if (!fails_low)
        stray = add_gate(planner, FIT_AND_NOT,
                         add_gate(planner, FIT_XOR, port.feeds[0], port.feeds[1], label),
                         planner->images[COPY_B][gate], label);
    for (Feed *feed = port.feeds; feed < port.feeds + 2 && feed->kind; feed++)
        *feed = add_gate(planner, stray.kind ? FIT_GUARD : FIT_DIODE, *feed, stray, label);
    return port;
}

static void add_redundancy(Planner *planner)
{
    const Netlist *netlist = planner->netlist;
    bool *fails_low = find_fail_low(netlist);
    for (uint32_t copy = COPY_C; copy < COPIES; copy++) {
        bool *is_needed = find_needed(netlist, copy == COPY_B ? fails_low : NULL);
        add_copy(planner, copy, is_needed);
        free(is_needed);
    }
    for (size_t i = 0; i < netlist->outputs.count; i++) {
        const uint32_t gate = netlist->outputs.items[i];
        const PlannedOutputPort port = add_voter(planner, gate, fails_low[gate]);
        ARRAY_PUSH(planner->plan.outputs, port);
    }
    free(fails_low);
}

GatePlan plan_create(const Netlist *netlist, bool survives)
{
    Planner planner = {netlist, survives};
    for (size_t copy = 0; copy < COPIES; copy++)
        planner.images[copy] = memory_zeroed(netlist->gates.count + 1, sizeof(Feed));
    add_copy(&planner, COPY_A, NULL);
    if (survives)
        add_redundancy(&planner);
    for (size_t i = 0; i < netlist->outputs.count && !survives; i++)
        ARRAY_PUSH(planner.plan.outputs,
                   (PlannedOutputPort){{planner.images[COPY_A][netlist->outputs.items[i]]}});
    planner.plan.images = planner.images[COPY_A];
    map_free(&planner.known);
    free(planner.images[COPY_B]);
    free(planner.images[COPY_C]);
    return planner.plan;
}

void plan_free(GatePlan *plan)
{
    ARRAY_FREE(plan->gates);
    ARRAY_FREE(plan->outputs);
    free(plan->images);
}
