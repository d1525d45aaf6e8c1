#include "extract/symbolic.h"

enum {
    SHORTEST_CHAIN = 4 // shorter ones are mostly inside gates, where electrons go both ways
};

_Static_assert((int)SYMBOLIC_WHEEL_SLOTS > SYMBOLIC_LONGEST_CHAIN, "the wheel must span a chain");

bool symbolic_create(Symbolic *symbolic, const Circuit *circuit, const Cells *pinned, Logic *logic,
                     Error *error)
{
    *symbolic = (Symbolic){circuit, .logic = logic};
    const NetworkOptions options = {pinned->items, pinned->count, true, SHORTEST_CHAIN,
                                    SYMBOLIC_LONGEST_CHAIN};
    Network *network = &symbolic->network;
    if (!network_create(network, circuit, &options, error))
        return false;
    symbolic->junctions = memory_try(network->junctions, sizeof(JunctionState), error);
    symbolic->ends = memory_try(2 * network->chains.count, sizeof(ChainEnd), error);
    return symbolic->junctions && symbolic->ends;
}

void symbolic_free(Symbolic *symbolic)
{
    network_free(&symbolic->network);
    free(symbolic->junctions);
    free(symbolic->ends);
    ARRAY_FREE(symbolic->heads);
    ARRAY_FREE(symbolic->tails);
    ARRAY_FREE(symbolic->touched);
    ARRAY_FREE(symbolic->fired);
    for (size_t i = 0; i < SYMBOLIC_WHEEL_SLOTS; i++)
        ARRAY_FREE(symbolic->wheel[i]);
    ARRAY_FREE(symbolic->two_way);
}

void symbolic_clear(Symbolic *symbolic)
{
    while (symbolic->heads.count)
        symbolic->junctions[symbolic->heads.items[--symbolic->heads.count]].head = LITERAL_FALSE;
    while (symbolic->tails.count)
        symbolic->junctions[symbolic->tails.items[--symbolic->tails.count]].tail = LITERAL_FALSE;
    for (size_t i = 0; i < 2 * symbolic->network.chains.count; i++)
        symbolic->ends[i] = (ChainEnd){.is_entered = symbolic->ends[i].is_entered};
    for (size_t i = 0; i < SYMBOLIC_WHEEL_SLOTS; i++)
        symbolic->wheel[i].count = 0;
    symbolic->now = 0;
}

void symbolic_load(Symbolic *symbolic)
{
    symbolic_clear(symbolic);
    for (uint32_t i = 0; i < symbolic->network.junctions; i++) {
        const Cell cell = location_cell(symbolic->circuit, network_junction(&symbolic->network, i));
        if (cell != CELL_CONDUCTOR)
            symbolic_put(symbolic, (Event){i, LITERAL_TRUE}, cell == CELL_HEAD ? 0 : -1);
    }
}

// When the last cell of a chain was a head. `time` must be within one of its latest arrival.
static Literal arrival_at(const ChainEnd *end, int64_t time)
{
    return time > end->time || time < end->time - 1 ? LITERAL_FALSE
                                                    : end->arrivals[end->time - time];
}

static void arrive(ChainEnd *end, int64_t time, Literal literal)
{
    *end = (ChainEnd){time, {literal, arrival_at(end, time - 1)}, end->is_entered};
}

void symbolic_put(Symbolic *symbolic, Event event, int64_t time)
{
    const Network *network = &symbolic->network;
    if (event.node < network->junctions) {
        JunctionState *junction = &symbolic->junctions[event.node];
        *(time ? &junction->tail : &junction->head) = event.literal;
        ARRAY_PUSH(*(time ? &symbolic->tails : &symbolic->heads), event.node);
        return;
    }
    const uint32_t entrance = event.node - network->junctions;
    const int64_t due = time + network->chains.items[entrance / 2].length;
    if (due < 0)
        arrive(&symbolic->ends[entrance ^ 1], due, event.literal);
    else
        ARRAY_PUSH(symbolic->wheel[due % SYMBOLIC_WHEEL_SLOTS], event);
}

static Literal is_conductor(Logic *logic, const JunctionState *junction)
{
    return logic_and(logic, literal_not(junction->head), literal_not(junction->tail));
}

Literal symbolic_pulse(Symbolic *symbolic, size_t pinned, Literal when)
{
    const uint32_t node = symbolic->network.pinned_junctions[pinned];
    if (node == NO_JUNCTION || when == LITERAL_FALSE)
        return when;
    Logic *logic = symbolic->logic;
    JunctionState *junction = &symbolic->junctions[node];
    const Literal is_free = is_conductor(logic, junction);
    const Literal head = logic_or(logic, junction->head, logic_and(logic, when, is_free));
    if (junction->head == LITERAL_FALSE && head != LITERAL_FALSE)
        ARRAY_PUSH(symbolic->heads, node);
    junction->head = head;
    return logic_and(logic, when, literal_not(is_free));
}

Literal symbolic_head(const Symbolic *symbolic, size_t pinned)
{
    const uint32_t node = symbolic->network.pinned_junctions[pinned];
    return node == NO_JUNCTION ? LITERAL_FALSE : symbolic->junctions[node].head;
}

Literal symbolic_any_head(const Symbolic *symbolic)
{
    Literal any = LITERAL_FALSE;
    for (size_t i = 0; i < symbolic->heads.count; i++)
        any = logic_or(symbolic->logic, any, symbolic->junctions[symbolic->heads.items[i]].head);
    for (size_t slot = 0; slot < SYMBOLIC_WHEEL_SLOTS; slot++)
        for (size_t i = 0; i < symbolic->wheel[slot].count; i++)
            any = logic_or(symbolic->logic, any, symbolic->wheel[slot].items[i].literal);
    return any;
}

static void count_head(Symbolic *symbolic, uint32_t node, Literal head)
{
    Logic *logic = symbolic->logic;
    Literal *at_least = symbolic->junctions[node].at_least;
    if (at_least[0] == LITERAL_FALSE) {
        ARRAY_PUSH(symbolic->touched, node);
        at_least[0] = head;
        return;
    }
    at_least[2] = logic_or(logic, at_least[2], logic_and(logic, at_least[1], head));
    at_least[1] = logic_or(logic, at_least[1], logic_and(logic, at_least[0], head));
    at_least[0] = logic_or(logic, at_least[0], head);
}

static Literal apply_filter(Symbolic *symbolic, Event event, int64_t time)
{
    if (event.literal == LITERAL_FALSE)
        return LITERAL_FALSE;
    symbolic->work++;
    return symbolic->filter ? symbolic->filter(symbolic->filter_context, event, time)
                            : event.literal;
}

static void collect_arrivals(Symbolic *symbolic)
{
    const Network *network = &symbolic->network;
    Events *due = &symbolic->wheel[symbolic->now % SYMBOLIC_WHEEL_SLOTS];
    for (size_t i = 0; i < due->count; i++) {
        const uint32_t exit = (due->items[i].node - network->junctions) ^ 1;
        arrive(&symbolic->ends[exit], symbolic->now, due->items[i].literal);
        count_head(symbolic, network->chains.items[exit / 2].ends[exit % 2], due->items[i].literal);
    }
    due->count = 0;
}

// An electron does not go back into the chain that has just brought it.
static void enter_chain(Symbolic *symbolic, uint32_t node, Literal head)
{
    const uint32_t entrance = node - symbolic->network.junctions;
    ChainEnd *end = &symbolic->ends[entrance];
    const Literal is_taken = logic_or(symbolic->logic, arrival_at(end, symbolic->now),
                                      arrival_at(end, symbolic->now - 1));
    Event event = {node, logic_and(symbolic->logic, head, literal_not(is_taken))};
    event.literal = apply_filter(symbolic, event, symbolic->now);
    if (event.literal == LITERAL_FALSE)
        return;
    if (!end->is_entered && symbolic->ends[entrance ^ 1].is_entered)
        ARRAY_PUSH(symbolic->two_way, entrance / 2);
    end->is_entered = true;
    symbolic_put(symbolic, event, symbolic->now);
}

static void spread_heads(Symbolic *symbolic)
{
    const Network *network = &symbolic->network;
    for (size_t i = 0; i < symbolic->heads.count; i++) {
        const uint32_t node = symbolic->heads.items[i];
        const Literal head = symbolic->junctions[node].head;
        for (uint32_t edge = network->first_edge[node]; edge < network->first_edge[node + 1];
             edge++)
            (network->edges[edge] < network->junctions ? count_head : enter_chain)(
                symbolic, network->edges[edge], head);
    }
}

static void apply_rule(Symbolic *symbolic)
{
    Logic *logic = symbolic->logic;
    symbolic->fired.count = 0;
    for (size_t i = 0; i < symbolic->touched.count; i++) {
        Event event = {symbolic->touched.items[i]};
        JunctionState *junction = &symbolic->junctions[event.node];
        const Literal one_or_two =
            logic_and(logic, junction->at_least[0], literal_not(junction->at_least[2]));
        event.literal = logic_and(logic, one_or_two, is_conductor(logic, junction));
        event.literal = apply_filter(symbolic, event, symbolic->now + 1);
        if (event.literal != LITERAL_FALSE)
            ARRAY_PUSH(symbolic->fired, event);
        memset(junction->at_least, 0, sizeof junction->at_least);
    }
    symbolic->touched.count = 0;
}

void symbolic_step(Symbolic *symbolic)
{
    collect_arrivals(symbolic);
    spread_heads(symbolic);
    apply_rule(symbolic);

    const Indices spare = {symbolic->tails.items, 0, symbolic->tails.capacity};
    for (size_t i = 0; i < symbolic->tails.count; i++)
        symbolic->junctions[symbolic->tails.items[i]].tail = LITERAL_FALSE;
    for (size_t i = 0; i < symbolic->heads.count; i++) {
        JunctionState *junction = &symbolic->junctions[symbolic->heads.items[i]];
        *junction = (JunctionState){.tail = junction->head};
    }
    symbolic->tails = symbolic->heads;
    symbolic->heads = spare;
    for (size_t i = 0; i < symbolic->fired.count; i++)
        symbolic_put(symbolic, symbolic->fired.items[i], 0);
    symbolic->now++;
}

bool symbolic_list_two_way(const Symbolic *symbolic, Cells *pinned, Error *error)
{
    const Network *network = &symbolic->network;
    for (size_t i = 0; i < symbolic->two_way.count; i++) {
        const Chain *chain = &network->chains.items[symbolic->two_way.items[i]];
        for (uint32_t cell = chain->first; cell < chain->first + chain->length; cell++)
            if (!ARRAY_TRY_PUSH(*pinned, error,
                                location_position(symbolic->circuit, network->cells[cell])))
                return false;
    }
    return true;
}
