#include "logic/logic.h"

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

void logic_free(Logic *logic)
{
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
static Literal find_gate(Logic *logic, LogicKind kind, Literal low, Literal high)
{
    const uint64_t key =
        kind == LOGIC_AND ? (uint64_t)low << 32 | high : (uint64_t)high << 32 | low;
    Literal gate = (Literal)map_get(&logic->gates, key);
    if (!gate) {
        gate = add_node(logic, (LogicNode){kind, {{low, high}}});
        map_put(&logic->gates, key, gate);
    }
    return gate;
}

Literal logic_and(Logic *logic, Literal a, Literal b)
{
    const Literal low = MIN(a, b), high = MAX(a, b);
    if (low == LITERAL_FALSE || low == literal_not(high))
        return LITERAL_FALSE;
    if (low == LITERAL_TRUE || low == high)
        return high;
    return find_gate(logic, LOGIC_AND, low, high);
}

Literal logic_xor(Logic *logic, Literal a, Literal b)
{
    const Literal low = MIN(a, b) & ~1U, high = MAX(a, b) & ~1U;
    if (low == LITERAL_FALSE || low == high)
        return a ^ b;
    return find_gate(logic, LOGIC_XOR, low, high) ^ literal_is_inverted(a ^ b);
}

Literal logic_choose(Logic *logic, Literal select, Literal if_true, Literal if_false)
{
    if (if_true == if_false)
        return if_true;
    const Literal chosen = logic_and(logic, select, if_true);
    return logic_or(logic, chosen, logic_and(logic, literal_not(select), if_false));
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
