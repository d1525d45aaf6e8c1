#include "random_logic.h"

#include "testing.h"

// Recent nodes are the likelier, so that the logic is deep.
static Literal random_literal(const Logic *logic)
{
    const int32_t literals = 2 * (int32_t)logic->nodes.count;
    return (Literal)(literals - 1 - random_below(1 + random_below(literals)));
}

Logic random_logic(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs)
{
    Logic logic = logic_create();
    char name[16];
    for (int32_t i = 0; i < inputs; i++) {
        snprintf(name, sizeof name, "i%d", i);
        logic_add_input(&logic, name);
    }
    for (int32_t i = 0; i < registers; i++)
        logic_add_register(&logic, random_below(2));
    for (int32_t i = 0; i < gates; i++) {
        const Literal a = random_literal(&logic), b = random_literal(&logic);
        (random_below(3) ? logic_and : logic_xor)(&logic, a, b);
    }
    for (size_t i = 0; i < logic.registers.count; i++)
        logic.registers.items[i].next = random_literal(&logic);
    for (int32_t i = 0; i < outputs; i++) {
        snprintf(name, sizeof name, "o%d", i);
        logic_add_output(&logic, name, random_literal(&logic));
    }
    return logic;
}

uint64_t plain_first_state(const Logic *logic)
{
    uint64_t state = 0;
    for (size_t i = 0; i < logic->registers.count; i++)
        state |= (uint64_t)logic->registers.items[i].initial << i;
    return state;
}

uint64_t plain_cycle(const Logic *logic, uint64_t inputs, uint64_t *state)
{
    bool *values = memory_zeroed(2 * logic->nodes.count, sizeof *values); // by literal
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_INPUT || node->kind == LOGIC_REGISTER)
            values[2 * i] = (node->kind == LOGIC_INPUT ? inputs : *state) >> node->number & 1;
        if (node->kind == LOGIC_AND)
            values[2 * i] = values[node->operands[0]] && values[node->operands[1]];
        if (node->kind == LOGIC_XOR)
            values[2 * i] = values[node->operands[0]] != values[node->operands[1]];
        values[2 * i + 1] = !values[2 * i];
    }
    uint64_t outputs = 0;
    for (size_t i = 0; i < logic->outputs.count; i++)
        outputs |= (uint64_t)values[logic->outputs.items[i]] << i;
    *state = 0;
    for (size_t i = 0; i < logic->registers.count; i++)
        *state |= (uint64_t)values[logic->registers.items[i].next] << i;
    free(values);
    return outputs;
}
