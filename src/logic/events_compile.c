// Turns logic into the tables, rings and memories of events.h.
#include "logic/events.h"

#include "logic/memories.h"

enum {
    SHORTEST_RING = 4,
    MERGING_PASSES = 4,
    MOST_SMALL_SOURCES = 12, // inputs and registers
};

// The nodes that a gate's table would read.
typedef struct {
    uint32_t nodes[2 * EVENTS_TABLE_INPUTS];
    uint32_t count;
} Cut;

typedef struct {
    uint32_t same_as;  // a register that stands for this node, or the node itself
    uint32_t readers;  // gates, registers, memories and taps
    uint32_t follower; // the node of a register whose next value it is, or 0
    bool has_signal;   // of its own; a gate without one is inside its reader's table
    uint32_t signal;
} NodePlan;

typedef struct {
    uint32_t signal, reader;
} Connection;

typedef struct {
    const Logic *logic;
    EventSim sim;
    NodePlan *plans; // by node
    Cut *cuts;       // likewise
    ARRAY(Connection) connections;
} Compiler;

static uint32_t node_of(const Compiler *compiler, Literal literal)
{
    return compiler->plans[literal_node(literal)].same_as;
}

static Literal next_of(const Compiler *compiler, const Register *stored)
{
    return 2 * node_of(compiler, stored->next) + literal_is_inverted(stored->next);
}

static bool is_kept(const Compiler *compiler, const Register *stored)
{
    return node_of(compiler, stored->value) == literal_node(stored->value);
}

// The head of an electron and its tail are two registers with one first value and one next.
static void merge_registers(const Compiler *compiler)
{
    const Logic *logic = compiler->logic;
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        compiler->plans[i].same_as = i;
    for (int32_t pass = 0; pass < MERGING_PASSES; pass++) {
        Map firsts = {0}; // a next value -> the node of a register
        for (size_t i = 0; i < logic->registers.count; i++) {
            const Register *stored = &logic->registers.items[i];
            NodePlan *plan = &compiler->plans[literal_node(stored->value)];
            const uint64_t key = 2 * (uint64_t)next_of(compiler, stored) + stored->initial;
            if (is_kept(compiler, stored) && !map_get(&firsts, key))
                map_put(&firsts, key, plan->same_as);
            else if (is_kept(compiler, stored))
                plan->same_as = (uint32_t)map_get(&firsts, key);
            plan->same_as = compiler->plans[plan->same_as].same_as;
        }
        map_free(&firsts);
    }
}

static void note_outside_reader(const Compiler *compiler, Literal literal)
{
    compiler->plans[node_of(compiler, literal)].readers++;
    compiler->plans[node_of(compiler, literal)].has_signal = true;
}

static void count_readers(const Compiler *compiler, const Literals *observed)
{
    const Logic *logic = compiler->logic;
    for (size_t i = 0; i < observed->count; i++)
        note_outside_reader(compiler, observed->items[i]);
    Literals ports = {0};
    logic_list_memory_inputs(logic, &ports);
    for (size_t i = 0; i < ports.count; i++)
        note_outside_reader(compiler, ports.items[i]);
    ARRAY_FREE(ports);
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        if (!is_kept(compiler, stored))
            continue;
        note_outside_reader(compiler, stored->next);
        if (!literal_is_inverted(stored->next))
            compiler->plans[node_of(compiler, stored->next)].follower = literal_node(stored->value);
    }
    for (size_t i = logic->nodes.count; i--;) {
        const LogicNode *node = &logic->nodes.items[i];
        for (size_t side = 0; side < 2 && node_is_gate(node) && compiler->plans[i].readers; side++)
            compiler->plans[node_of(compiler, node->operands[side])].readers++;
        compiler->plans[i].has_signal |= !node_is_gate(node) || compiler->plans[i].readers > 1;
    }
}

// Whether it is a register that only passes its value on to another.
static bool only_shifts(const Compiler *compiler, uint32_t node)
{
    const NodePlan *plan = &compiler->plans[node];
    return compiler->logic->nodes.items[node].kind == LOGIC_REGISTER && plan->readers == 1 &&
           plan->follower;
}

// Until the signals are numbered, a ring has its source as a literal and its target as a node.
static void find_rings(Compiler *compiler)
{
    const Logic *logic = compiler->logic;
    EventSim *sim = &compiler->sim;
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        if (only_shifts(compiler, node_of(compiler, stored->next)))
            continue;
        uint32_t length = 0, node = literal_node(stored->value);
        for (; only_shifts(compiler, node); node = compiler->plans[node].follower)
            length++;
        if (length < SHORTEST_RING)
            continue;
        const uint32_t mask = UINT32_MAX >> __builtin_clz(length - 1);
        ARRAY_PUSH(sim->rings,
                   (ShiftRing){stored->next, node, length, (uint32_t)sim->ring_bits.count, mask});
        for (uint32_t k = 0; k <= mask; k++)
            ARRAY_PUSH(sim->ring_bits, false);
        node = literal_node(stored->value);
        for (uint32_t place = 0; place < length; place++, node = compiler->plans[node].follower) {
            compiler->plans[node].has_signal = false;
            sim->places.items[logic->nodes.items[node].number] =
                (RegisterPlace){(uint32_t)sim->rings.count, place};
        }
    }
}

static void add_to_cut(Cut *cut, uint32_t node)
{
    for (uint32_t i = 0; i < cut->count; i++)
        if (cut->nodes[i] == node)
            return;
    cut->nodes[cut->count++] = node;
}

// A gate takes in the operands that nothing else reads, as long as they fit.
static void choose_cut(const Compiler *compiler, uint32_t number)
{
    const LogicNode *gate = &compiler->logic->nodes.items[number];
    Cut *cut = &compiler->cuts[number];
    for (;;) {
        uint32_t widest = 0;
        *cut = (Cut){0};
        for (size_t side = 0; side < 2; side++) {
            const uint32_t operand = node_of(compiler, gate->operands[side]);
            const Cut *inner = compiler->plans[operand].has_signal ? &(Cut){{operand}, 1}
                                                                   : &compiler->cuts[operand];
            for (uint32_t i = 0; i < inner->count; i++)
                add_to_cut(cut, inner->nodes[i]);
            if (!compiler->plans[operand].has_signal && inner->count > compiler->cuts[widest].count)
                widest = operand;
        }
        if (cut->count <= EVENTS_TABLE_INPUTS)
            return;
        compiler->plans[widest].has_signal = true;
    }
}

static uint64_t truth_table(const Compiler *compiler, const Cut *cut, Literal literal)
{
    const uint32_t number = node_of(compiler, literal);
    const uint64_t inversion = -(uint64_t)literal_is_inverted(literal);
    for (uint32_t i = 0; i < cut->count; i++)
        if (cut->nodes[i] == number)
            return truth_variables[i] ^ inversion;
    const LogicNode *gate = &compiler->logic->nodes.items[number];
    const uint64_t a = truth_table(compiler, cut, gate->operands[0]),
                   b = truth_table(compiler, cut, gate->operands[1]);
    return (gate->kind == LOGIC_AND ? a & b : a ^ b) ^ inversion;
}

static uint32_t add_signal(Compiler *compiler)
{
    ARRAY_PUSH(compiler->sim.signals, (SignalState){0});
    return (uint32_t)compiler->sim.signals.count - 1;
}

// It starts with the value that its inputs give it.
static uint32_t add_table(Compiler *compiler, const Cut *cut, Literal literal)
{
    const uint32_t number = add_signal(compiler);
    SignalState *signals = compiler->sim.signals.items;
    signals[number].table = truth_table(compiler, cut, literal);
    for (uint32_t i = 0; i < cut->count; i++) {
        const uint32_t input = compiler->plans[cut->nodes[i]].signal;
        signals[number].row |= (uint8_t)(signals[input].value << i);
        ARRAY_PUSH(compiler->connections, (Connection){input, 8 * number + i});
    }
    signals[number].value = signals[number].table >> signals[number].row & 1;
    return number;
}

static void add_sources(Compiler *compiler, size_t inputs)
{
    const Logic *logic = compiler->logic;
    EventSim *sim = &compiler->sim;
    add_signal(compiler);
    for (size_t i = 0; i < inputs; i++)
        compiler->plans[literal_node(logic->inputs.items[i])].signal = add_signal(compiler);
    sim->first_register = (uint32_t)sim->signals.count;
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        if (is_kept(compiler, stored) && !sim->places.items[i].ring)
            sim->places.items[i].place = compiler->plans[literal_node(stored->value)].signal =
                add_signal(compiler);
    }
    for (size_t i = 0; i < logic->registers.count; i++)
        sim->places.items[i] =
            sim->places.items[logic->nodes.items[node_of(compiler, logic->registers.items[i].value)]
                                  .number];
    sim->first_table = (uint32_t)sim->signals.count;
}

// The next values start a word of marks of their own.
static void add_tables(Compiler *compiler)
{
    const Logic *logic = compiler->logic;
    EventSim *sim = &compiler->sim;
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        if (node_is_gate(&logic->nodes.items[i]) && compiler->plans[i].readers)
            choose_cut(compiler, i);
    for (uint32_t i = 0; i < logic->nodes.count; i++) {
        if (logic->nodes.items[i].kind == LOGIC_READ)
            compiler->plans[i].signal = add_signal(compiler);
        else if (node_is_gate(&logic->nodes.items[i]) && compiler->plans[i].has_signal)
            compiler->plans[i].signal = add_table(compiler, &compiler->cuts[i], 2 * i);
    }
    sim->end_of_tables = (uint32_t)sim->signals.count;
    while (sim->signals.count % 64)
        add_signal(compiler);

    sim->first_next = (uint32_t)sim->signals.count;
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        const uint32_t source = node_of(compiler, stored->next);
        if (!is_kept(compiler, stored) || sim->places.items[i].ring ||
            !compiler->plans[source].has_signal)
            continue;
        add_table(compiler, &(Cut){{source}, 1}, stored->next);
        ARRAY_PUSH(sim->next_targets, sim->places.items[i].place);
    }
}

static void connect(Compiler *compiler)
{
    EventSim *sim = &compiler->sim;
    add_signal(compiler);
    SignalState *signals = sim->signals.items;
    const Connection *connections = compiler->connections.items;
    sim->readers = memory_zeroed(compiler->connections.count + 1, sizeof *sim->readers);
    for (size_t i = 0; i < compiler->connections.count; i++)
        signals[connections[i].signal].first_reader++;
    for (size_t i = 1; i < sim->signals.count; i++)
        signals[i].first_reader += signals[i - 1].first_reader;
    for (size_t i = compiler->connections.count; i--;)
        sim->readers[--signals[connections[i].signal].first_reader] = connections[i].reader;
}

static bool is_very_small(const EventSim *sim)
{
    return sim->first_table - 1 <= MOST_SMALL_SOURCES && !sim->memories.count &&
           sim->end_of_tables <= EVENTS_OUTCOME_SIGNALS;
}

// Tries each combination on the events themselves, and ends with all at 0. The registers follow the
// inputs, and are set like them.
static void list_outcomes(EventSim *sim)
{
    const SignalState *signals = sim->signals.items;
    const uint32_t combinations = UINT32_C(1) << (sim->first_table - 1);
    sim->outcomes = memory_zeroed(combinations, sizeof *sim->outcomes);
    for (uint32_t combination = combinations; combination--;) {
        for (uint32_t source = 0; source + 1 < sim->first_table; source++)
            events_set(sim, source, combination >> source & 1);
        events_evaluate(sim);
        uint64_t *outcome = &sim->outcomes[combination];
        for (uint32_t number = 0; number < sim->end_of_tables; number++)
            *outcome |= (uint64_t)signals[number].value << number;
        for (size_t i = 0; i < sim->next_targets.count; i++) {
            const SignalState *next = &signals[sim->first_next + i];
            *outcome |= (next->table >> next->row & 1)
                        << (EVENTS_OUTCOME_SIGNALS + sim->next_targets.items[i]);
        }
    }
}

static EventTap tap_of(const Compiler *compiler, Literal literal)
{
    return 2 * compiler->plans[node_of(compiler, literal)].signal + literal_is_inverted(literal);
}

static EventTaps taps_of(const Compiler *compiler, const Literals *literals)
{
    EventTaps taps = {0};
    for (size_t i = 0; i < literals->count; i++)
        ARRAY_PUSH(taps, tap_of(compiler, literals->items[i]));
    return taps;
}

static void add_write(Compiler *compiler, uint32_t memory, const MemoryWrite *source)
{
    EventWrite write = {memory, taps_of(compiler, &source->address),
                        taps_of(compiler, &source->data)};
    for (size_t bit = 0; bit < source->enables.count; bit++) {
        const EventTap tap = tap_of(compiler, source->enables.items[bit]);
        if (!write.enables.count || ARRAY_LAST(write.enables)->tap != tap)
            ARRAY_PUSH(write.enables, (EventEnable){tap});
        ARRAY_LAST(write.enables)->mask |= UINT32_C(1) << bit;
    }
    ARRAY_PUSH(compiler->sim.writes, write);
}

static void add_memories(Compiler *compiler)
{
    const Logic *logic = compiler->logic;
    for (uint32_t i = 0; i < logic->memories.count; i++) {
        const LogicMemory *memory = &logic->memories.items[i];
        Indices words = {0};
        for (uint32_t address = 0; address < memory->depth; address++)
            ARRAY_PUSH(words, memory_first_word(memory, address));
        ARRAY_PUSH(compiler->sim.memories, words);
        for (size_t k = 0; k < memory->writes.count; k++)
            add_write(compiler, i, &memory->writes.items[k]);
    }
    for (size_t i = 0; i < logic->reads.count; i++) {
        const MemoryRead *read = &logic->reads.items[i];
        ARRAY_PUSH(compiler->sim.reads, (EventRead){read->memory, taps_of(compiler, &read->address),
                                                    literal_node(tap_of(compiler, read->data))});
    }
}

EventSim events_create(const Logic *logic, size_t inputs, const Literals *observed)
{
    Compiler compiler = {logic, .plans = memory_zeroed(logic->nodes.count, sizeof(NodePlan)),
                         memory_zeroed(logic->nodes.count, sizeof(Cut))};
    EventSim *sim = &compiler.sim;
    ARRAY_RESERVE(sim->places, logic->registers.count + 1);
    while (sim->places.count < logic->registers.count)
        ARRAY_PUSH(sim->places, (RegisterPlace){0});
    merge_registers(&compiler);
    count_readers(&compiler, observed);
    find_rings(&compiler);
    add_sources(&compiler, inputs);
    add_tables(&compiler);
    connect(&compiler);

    for (size_t i = 0; i < sim->rings.count; i++) {
        ShiftRing *ring = &sim->rings.items[i];
        ring->source = tap_of(&compiler, ring->source);
        ring->target = compiler.plans[ring->target].signal;
    }
    add_memories(&compiler);
    sim->taps = taps_of(&compiler, observed);
    sim->stale = memory_zeroed(howmany(sim->signals.count, 64), sizeof *sim->stale);
    sim->lined_up = memory_zeroed(logic->registers.count + 64, sizeof(bool));
    ARRAY_RESERVE(sim->changing, logic->registers.count + 1);
    if (is_very_small(sim))
        list_outcomes(sim);
    free(compiler.plans);
    free(compiler.cuts);
    ARRAY_FREE(compiler.connections);
    return compiler.sim;
}
