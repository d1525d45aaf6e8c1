#include "synth/cells/mapping.h"

#include "logic/labels.h"
#include "logic/prune.h"
#include "synth/cells/converters.h"

static Literal literal_of_gate(uint32_t gate)
{
    return 2 * (gate + 1);
}

// A node's truth table, over the gates that carry its operands.
static uint32_t table_over_gates(LogicKind kind, Literal a, Literal b)
{
    const uint32_t first = literal_is_inverted(a) ? ~(uint32_t)TABLE_A : TABLE_A;
    const uint32_t second = literal_is_inverted(b) ? ~(uint32_t)TABLE_B : TABLE_B;
    return (kind == LOGIC_AND ? first & second : first ^ second) & TABLE_ALL;
}

// Every AND or XOR is in the table, once it is inverted to give 0 for no input, if need be with its
// operands swapped. Two gates of the logic are alike only if the source has asked to keep both.
static Literal map_gate(Mapper *mapper, LogicKind kind, Literal a, Literal b)
{
    const uint32_t table = table_over_gates(kind, a, b);
    const bool inverts = table_row(table, false, false);
    for (GateKind type = 0; type < GATE_KINDS; type++)
        if (gate_types[type].table == (inverts ? table ^ TABLE_ALL : table))
            return literal_of_gate(
                       mapper_add_own_gate(mapper, type, gate_of_literal(a), gate_of_literal(b))) ^
                   inverts;
    return map_gate(mapper, kind, b, a);
}

static void add_output(Netlist *netlist, uint32_t gate)
{
    if (netlist->gates.items[gate].is_output || netlist->gates.items[gate].kind == GATE_REGISTER)
        gate = netlist_add_buffer(netlist, gate);
    netlist->gates.items[gate].is_output = true;
    ARRAY_PUSH(netlist->outputs, gate);
}

static Literal map_node(Mapper *mapper, const Logic *logic, const LogicNode *node)
{
    Netlist *netlist = &mapper->netlist;
    if (node_is_gate(node))
        return map_gate(mapper, node->kind,
                        literal_image(mapper->netlist.images.items, node->operands[0]),
                        literal_image(mapper->netlist.images.items, node->operands[1]));
    if (node->kind == LOGIC_READ) {
        const MemoryRead *read = &logic->reads.items[node->number];
        const uint32_t bit = (uint32_t)(node - logic->nodes.items) - literal_node(read->data);
        return literal_of_gate(converters_read_bit(mapper, read->memory, bit));
    }
    if (node->kind == LOGIC_REGISTER)
        return literal_of_gate(netlist_add(
            netlist, (Gate){GATE_REGISTER, .initial = logic->registers.items[node->number].initial,
                            .label = mapper->label}));
    ARRAY_PUSH(netlist->inputs, netlist_add(netlist, (Gate){GATE_INPUT, .label = mapper->label}));
    return literal_of_gate(*ARRAY_LAST(netlist->inputs));
}

// A read has a node for every bit of its word, whether that is used or not.
static bool *find_used_nodes(const Logic *logic)
{
    Literals roots = logic_roots(logic);
    for (size_t i = 0; i < logic->nodes.count; i++)
        if (node_is_gate(&logic->nodes.items[i]))
            ARRAY_PUSH(roots, 2 * (Literal)i);
    for (size_t i = 0; i < logic->registers.count; i++)
        ARRAY_PUSH(roots, logic->registers.items[i].next);
    logic_list_memory_inputs(logic, &roots);
    bool *is_used = logic_fan_in(logic, roots.items, roots.count);
    ARRAY_FREE(roots);
    return is_used;
}

Netlist netlist_map(const Logic *logic)
{
    Mapper mapper = {{.registers = logic->registers.count,
                      .is_ring = logic->registers.count || logic->memories.count},
                     .ones = NO_GATE};
    Netlist *netlist = &mapper.netlist;
    ARRAY_RESERVE(netlist->gates, logic->nodes.count);
    ARRAY_PUSH(netlist->images, LITERAL_FALSE);
    converters_add_banks(&mapper, logic);
    bool *is_used = find_used_nodes(logic);
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        mapper.label = labels_get(logic, i);
        const Literal image =
            node->kind != LOGIC_READ || is_used[i] ? map_node(&mapper, logic, node) : LITERAL_FALSE;
        ARRAY_PUSH(netlist->images, image);
    }
    free(is_used);
    converters_connect_banks(&mapper, logic);
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        netlist_add_store(netlist,
                          gate_of_literal(literal_image(netlist->images.items, stored->value)),
                          mapper_true_polarity(&mapper, stored->next));
    }
    for (size_t i = 0; i < logic->outputs.count; i++)
        add_output(netlist, mapper_true_polarity(&mapper, logic->outputs.items[i]));
    netlist_link(netlist);
    map_free(&mapper.gates);
    return mapper.netlist;
}
