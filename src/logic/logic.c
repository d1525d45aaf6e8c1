#include "logic/logic.h"

#include "logic/reduce.h"

static Literal add_node(Logic *logic, LogicNode node)
{
    ARRAY_PUSH(logic->nodes, node);
    return 2 * (Literal)(logic->nodes.count - 1);
}

Logic logic_create(void)
{
    Logic logic = {0};
    add_node(&logic, (LogicNode){LOGIC_CONSTANT});
    return logic;
}

void memory_write_list(const MemoryWrite *write, Literals *list)
{
    const Literals *const parts[] = {&write->address, &write->data, &write->enables};
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; i < parts[part]->count; i++)
            ARRAY_PUSH(*list, parts[part]->items[i]);
}

void memory_write_free(MemoryWrite *write)
{
    ARRAY_FREE(write->address);
    ARRAY_FREE(write->data);
    ARRAY_FREE(write->enables);
}

void logic_list_memory_inputs(const Logic *logic, Literals *list)
{
    for (size_t i = 0; i < logic->reads.count; i++)
        logic_list_operands(logic, literal_node(logic->reads.items[i].data), false, list);
    for (size_t i = 0; i < logic->memories.count; i++)
        for (size_t k = 0; k < logic->memories.items[i].writes.count; k++)
            memory_write_list(&logic->memories.items[i].writes.items[k], list);
}

static void free_memories(Logic *logic)
{
    for (size_t i = 0; i < logic->memories.count; i++) {
        LogicMemory *memory = &logic->memories.items[i];
        free(memory->name);
        free(memory->initial);
        for (size_t k = 0; k < memory->writes.count; k++)
            memory_write_free(&memory->writes.items[k]);
        ARRAY_FREE(memory->writes);
    }
    ARRAY_FREE(logic->memories);
    for (size_t i = 0; i < logic->reads.count; i++)
        ARRAY_FREE(logic->reads.items[i].address);
    ARRAY_FREE(logic->reads);
}

void logic_free(Logic *logic)
{
    free_memories(logic);
    ARRAY_FREE(logic->nodes);
    map_free(&logic->gates);
    ARRAY_FREE(logic->inputs);
    ARRAY_FREE(logic->outputs);
    strings_free(&logic->input_names);
    strings_free(&logic->output_names);
    ARRAY_FREE(logic->registers);
    for (size_t i = 0; i < logic->nets.count; i++) {
        free(logic->nets.items[i].name);
        ARRAY_FREE(logic->nets.items[i].bits);
    }
    ARRAY_FREE(logic->nets);
    for (size_t i = 0; i < logic->labels.count; i++) {
        free(logic->labels.items[i].module);
        free(logic->labels.items[i].signal);
    }
    ARRAY_FREE(logic->labels);
    ARRAY_FREE(logic->node_labels);
}

Literal logic_add_input(Logic *logic, const char *name)
{
    const Literal input =
        add_node(logic, (LogicNode){LOGIC_INPUT, .number = (uint32_t)logic->inputs.count});
    ARRAY_PUSH(logic->inputs, input);
    strings_add(&logic->input_names, "%s", name);
    return input;
}

void logic_add_output(Logic *logic, const char *name, Literal value)
{
    ARRAY_PUSH(logic->outputs, value);
    strings_add(&logic->output_names, "%s", name);
}

Literal logic_add_register(Logic *logic, bool initial)
{
    const Literal value =
        add_node(logic, (LogicNode){LOGIC_REGISTER, .number = (uint32_t)logic->registers.count});
    ARRAY_PUSH(logic->registers, (Register){value, value, initial});
    return value;
}

void logic_set_next(const Logic *logic, Literal register_value, Literal next)
{
    logic->registers.items[logic->nodes.items[literal_node(register_value)].number].next = next;
}

// The order of the operands in the key tells the two kinds apart.
static uint64_t key_of(LogicNode gate)
{
    const bool is_and = gate.kind == LOGIC_AND;
    return (uint64_t)gate.operands[!is_and] << 32 | gate.operands[is_and];
}

static Literal find_gate(Logic *logic, LogicNode gate, bool reduces)
{
    const uint64_t known = map_get(&logic->gates, key_of(gate));
    if (known)
        return (Literal)known - 1;
    Literal literal;
    if (reduces) {
        const Reduction simpler = reduce_gate(logic->nodes.items, gate);
        literal = simpler.literal;
        if (node_is_gate(&simpler.gate))
            literal ^= find_gate(logic, simpler.gate, false);
    } else {
        literal = add_node(logic, gate);
    }
    map_put(&logic->gates, key_of(gate), literal + 1);
    return literal;
}

Literal logic_and(Logic *logic, Literal a, Literal b)
{
    const Literal low = MIN(a, b), high = MAX(a, b);
    if (low == LITERAL_FALSE || low == literal_not(high))
        return LITERAL_FALSE;
    if (low == LITERAL_TRUE || low == high)
        return high;
    return find_gate(logic, (LogicNode){LOGIC_AND, {{low, high}}}, logic->reduces);
}

Literal logic_xor(Logic *logic, Literal a, Literal b)
{
    const Literal low = MIN(a, b) & ~1U, high = MAX(a, b) & ~1U;
    if (low == LITERAL_FALSE || low == high)
        return a ^ b;
    return find_gate(logic, (LogicNode){LOGIC_XOR, {{low, high}}}, logic->reduces) ^
           literal_is_inverted(a ^ b);
}

Literal logic_choose(Logic *logic, Literal select, Literal if_true, Literal if_false)
{
    if (if_true == if_false)
        return if_true;
    if (if_true == LITERAL_TRUE)
        return logic_or(logic, select, if_false);
    if (if_false == LITERAL_TRUE)
        return logic_or(logic, literal_not(select), if_true);
    const Literal chosen = logic_and(logic, select, if_true);
    return logic_or(logic, chosen, logic_and(logic, literal_not(select), if_false));
}

// By halves, so that the decoders of all the words share their gates.
Literal logic_equal(Logic *logic, const Literal *a, const Literal *b, uint32_t bits)
{
    if (bits < 2)
        return bits ? literal_not(logic_xor(logic, *a, *b)) : LITERAL_TRUE;
    const Literal low = logic_equal(logic, a, b, bits / 2);
    return logic_and(logic, low, logic_equal(logic, a + bits / 2, b + bits / 2, bits - bits / 2));
}

Literal logic_any(Logic *logic, const Literals *list)
{
    Literal any = LITERAL_FALSE;
    for (size_t i = 0; i < list->count; i++)
        if (!i || list->items[i] != list->items[i - 1])
            any = logic_or(logic, any, list->items[i]);
    return any;
}

// A table with one row unlike the other three is an AND. Any other is a sum modulo 2.
Literal logic_function(Logic *logic, uint32_t table, Literal a, Literal b)
{
    const int32_t ones = __builtin_popcount(table);
    if (ones % 2) {
        const int32_t row = __builtin_ctz(ones == 1 ? table : ~table);
        return logic_and(logic, a ^ !(row & 1), b ^ !(row & 2)) ^ (ones == 3);
    }
    const bool base = table_row(table, false, false);
    return logic_xor(logic, table_row(table, true, false) != base ? a : LITERAL_FALSE,
                     table_row(table, false, true) != base ? b : LITERAL_FALSE) ^
           base;
}

Literal logic_copy_gate(Logic *logic, const LogicNode *gate, const Literal *images)
{
    const Literal a = literal_image(images, gate->operands[0]),
                  b = literal_image(images, gate->operands[1]);
    return gate->kind == LOGIC_AND ? logic_and(logic, a, b) : logic_xor(logic, a, b);
}

size_t logic_gate_count(const Logic *logic)
{
    size_t count = logic->nodes.count - 1 - logic->inputs.count - logic->registers.count;
    for (size_t i = 0; i < logic->reads.count; i++)
        count -= logic->memories.items[logic->reads.items[i].memory].width;
    return count;
}

bool logic_has_state(const Logic *logic)
{
    bool has_state = logic->registers.count;
    for (size_t i = 0; i < logic->memories.count; i++)
        has_state |= logic->memories.items[i].writes.count > 0;
    return has_state;
}

void logic_list_operands(const Logic *logic, size_t number, bool through_clock, Literals *list)
{
    const LogicNode *node = &logic->nodes.items[number];
    for (size_t side = 0; side < 2 && node_is_gate(node); side++)
        ARRAY_PUSH(*list, node->operands[side]);
    if (node->kind == LOGIC_REGISTER && through_clock)
        ARRAY_PUSH(*list, logic->registers.items[node->number].next);
    if (node->kind != LOGIC_READ)
        return;
    const MemoryRead *read = &logic->reads.items[node->number];
    const LogicMemory *memory = &logic->memories.items[read->memory];
    for (size_t i = 0; i < read->address.count; i++)
        ARRAY_PUSH(*list, read->address.items[i]);
    for (size_t i = 0; i < memory->writes.count && through_clock; i++)
        memory_write_list(&memory->writes.items[i], list);
}

static bool *find_cone(const Logic *logic, const Literal *roots, size_t count, bool through_clock,
                       const Literals *further)
{
    bool *in_cone = memory_zeroed(logic->nodes.count, sizeof *in_cone);
    Literals stack = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(stack, roots[i]);
    while (stack.count) {
        const uint32_t number = literal_node(stack.items[--stack.count]);
        if (in_cone[number])
            continue;
        in_cone[number] = true;
        logic_list_operands(logic, number, through_clock, &stack);
        for (size_t i = 0; further && i < further[number].count; i++)
            ARRAY_PUSH(stack, further[number].items[i]);
    }
    ARRAY_FREE(stack);
    return in_cone;
}

bool *logic_cone(const Logic *logic, const Literal *roots, size_t count)
{
    return find_cone(logic, roots, count, true, NULL);
}

bool *logic_cone_with(const Logic *logic, const Literals *roots, const Literals *further)
{
    return find_cone(logic, roots->items, roots->count, true, further);
}

bool *logic_fan_in(const Logic *logic, const Literal *roots, size_t count)
{
    return find_cone(logic, roots, count, false, NULL);
}
