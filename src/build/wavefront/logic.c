#include "build/wavefront/logic.h"

#define NO_NODE UINT32_MAX

// A node's value, or its inverse. With no node, the value is 0.
typedef struct {
    uint32_t node;
    bool inverted;
} Literal;

typedef struct {
    Logic logic;
    Literal *literals; // of each signal
    Map gates;         // kind and inputs -> node, plus one
    uint32_t ones;     // or NO_NODE
} Mapper;

uint32_t logic_add(Logic *logic, Node node)
{
    ARRAY_PUSH(logic->nodes, node);
    return (uint32_t)logic->nodes.count - 1;
}

static uint32_t add_gate(Mapper *mapper, NodeKind kind, uint32_t a, uint32_t b)
{
    const bool swaps = kind != NODE_AND_NOT && a > b;
    const uint64_t key = (uint64_t)kind << 56 | (uint64_t)(swaps ? b : a) << 28 | (swaps ? a : b);
    if (!map_get(&mapper->gates, key)) {
        map_put(&mapper->gates, key, logic_add(&mapper->logic, (Node){kind, {a, b}}) + 1);
        mapper->logic.gates++;
    }
    return (uint32_t)map_get(&mapper->gates, key) - 1;
}

// The LUT's table in terms of its inputs' nodes. One that is missing or repeated drops out.
static uint32_t table_over_nodes(uint32_t table, Literal a, Literal b)
{
    uint32_t result = 0;
    for (uint32_t row = 0; row < 4; row++) {
        const bool first = a.node != NO_NODE && row & 1;
        const bool second = b.node == a.node ? first : b.node != NO_NODE && row & 2;
        result |= (uint32_t)table_value(table, first != a.inverted, second != b.inverted) << row;
    }
    return result;
}

static uint32_t add_function(Mapper *mapper, uint32_t table, uint32_t a, uint32_t b)
{
    switch (table) {
    case TABLE_A:
        return a;
    case TABLE_B:
        return b;
    case TABLE_AND:
        return add_gate(mapper, NODE_AND, a, b);
    case TABLE_OR:
        return add_gate(mapper, NODE_OR, a, b);
    case TABLE_XOR:
        return add_gate(mapper, NODE_XOR, a, b);
    case TABLE_AND_NOT:
        return add_gate(mapper, NODE_AND_NOT, a, b);
    case TABLE_B & ~TABLE_A:
        return add_gate(mapper, NODE_AND_NOT, b, a);
    default:
        return NO_NODE;
    }
}

static void map_lut(Mapper *mapper, const Lut *lut)
{
    const Literal a = mapper->literals[lut->inputs[0]], b = mapper->literals[lut->inputs[1]];
    const uint32_t table = table_over_nodes(lut->table, a, b);
    const bool inverted = table & 1;
    mapper->literals[lut->output] = (Literal){
        add_function(mapper, inverted ? table ^ TABLE_ALL : table, a.node, b.node), inverted};
}

static uint32_t add_relay(Logic *logic, uint32_t node)
{
    return logic_add(logic, (Node){NODE_RELAY, {node}});
}

// A store waits until its register has been read. If it read a register itself, two registers that
// swap their values would wait for each other.
static void add_store(Logic *logic, uint32_t home, uint32_t value)
{
    if (logic->nodes.items[value].kind == NODE_REGISTER)
        value = add_relay(logic, value);
    const uint32_t store = logic_add(logic, (Node){NODE_STORE, {value}, home});
    logic->nodes.items[home].partner = store;
}

// With registers, ones are needed once a cycle, and come from a register that keeps its 1.
static uint32_t find_ones(Mapper *mapper)
{
    Logic *logic = &mapper->logic;
    if (mapper->ones != NO_NODE)
        return mapper->ones;
    mapper->ones =
        logic_add(logic, (Node){logic->registers ? NODE_REGISTER : NODE_CLOCK, .initial = true});
    if (logic->registers)
        add_store(logic, mapper->ones, mapper->ones);
    return mapper->ones;
}

static uint32_t true_polarity(Mapper *mapper, uint32_t signal)
{
    const Literal literal = mapper->literals[signal];
    if (literal.node == NO_NODE)
        return literal.inverted ? find_ones(mapper) : logic_add(&mapper->logic, (Node){NODE_ZERO});
    if (literal.inverted)
        return add_gate(mapper, NODE_AND_NOT, find_ones(mapper), literal.node);
    return literal.node;
}

static void add_output(Logic *logic, uint32_t node)
{
    if (logic->nodes.items[node].is_output || logic->nodes.items[node].kind == NODE_REGISTER)
        node = add_relay(logic, node);
    logic->nodes.items[node].is_output = true;
    ARRAY_PUSH(logic->outputs, node);
}

Logic logic_map(const Netlist *netlist)
{
    Mapper mapper = {{.registers = netlist->registers.count},
                     memory_zeroed(netlist->signals, sizeof(Literal)),
                     .ones = NO_NODE};
    Logic *logic = &mapper.logic;
    const Register *registers = netlist->registers.items;
    ARRAY_RESERVE(logic->nodes, netlist->signals);
    for (uint32_t signal = 0; signal < netlist->signals; signal++)
        mapper.literals[signal] = (Literal){NO_NODE, signal == SIGNAL_ONE};
    for (size_t i = 0; i < netlist->inputs.count; i++) {
        ARRAY_PUSH(logic->inputs, logic_add(logic, (Node){NODE_INPUT}));
        mapper.literals[netlist->inputs.items[i]].node = *ARRAY_LAST(logic->inputs);
    }
    for (size_t i = 0; i < logic->registers; i++)
        mapper.literals[registers[i].output].node =
            logic_add(logic, (Node){NODE_REGISTER, .initial = registers[i].initial});
    for (size_t i = 0; i < netlist->luts.count; i++)
        map_lut(&mapper, &netlist->luts.items[i]);
    for (size_t i = 0; i < logic->registers; i++)
        add_store(logic, mapper.literals[registers[i].output].node,
                  true_polarity(&mapper, registers[i].next));
    for (size_t i = 0; i < netlist->outputs.count; i++)
        add_output(logic, true_polarity(&mapper, netlist->outputs.items[i]));
    logic_link(logic);
    free(mapper.literals);
    map_free(&mapper.gates);
    return mapper.logic;
}

void logic_link(Logic *logic)
{
    const size_t count = logic->nodes.count;
    free(logic->first_reader);
    free(logic->readers);
    uint32_t *first = logic->first_reader = memory_zeroed(count + 1, sizeof(uint32_t));
    logic->readers = memory_zeroed(2 * count, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        for (uint32_t pin = 0; pin < node_arity(&logic->nodes.items[i]); pin++)
            first[logic->nodes.items[i].inputs[pin]]++;
    for (size_t i = 0; i < count; i++)
        first[i + 1] += first[i];
    for (size_t i = count; i--;)
        for (uint32_t pin = 0; pin < node_arity(&logic->nodes.items[i]); pin++)
            logic->readers[--first[logic->nodes.items[i].inputs[pin]]] = (uint32_t)i;
}

void logic_free(Logic *logic)
{
    ARRAY_FREE(logic->nodes);
    ARRAY_FREE(logic->inputs);
    ARRAY_FREE(logic->outputs);
    free(logic->first_reader);
    free(logic->readers);
}
