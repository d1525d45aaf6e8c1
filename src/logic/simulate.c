#include "logic/simulate.h"

LogicRun logic_run_create(const Logic *logic)
{
    const LogicRun run = {logic, memory_zeroed(logic->nodes.count, sizeof(uint64_t)),
                          memory_zeroed(logic->registers.count + 1, sizeof(uint64_t))};
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        run.values[literal_node(stored->value)] = -(uint64_t)stored->initial;
    }
    return run;
}

void logic_run_free(LogicRun *run)
{
    free(run->values);
    free(run->next);
}

void logic_run_evaluate(const LogicRun *run)
{
    for (size_t i = 0; i < run->logic->nodes.count; i++) {
        const LogicNode *node = &run->logic->nodes.items[i];
        if (!node_is_gate(node))
            continue;
        const uint64_t a = logic_run_value(run, node->operands[0]),
                       b = logic_run_value(run, node->operands[1]);
        run->values[i] = node->kind == LOGIC_AND ? a & b : a ^ b;
    }
}

void logic_run_clock(const LogicRun *run)
{
    const Register *registers = run->logic->registers.items;
    for (size_t i = 0; i < run->logic->registers.count; i++)
        run->next[i] = logic_run_value(run, registers[i].next);
    for (size_t i = 0; i < run->logic->registers.count; i++)
        run->values[literal_node(registers[i].value)] = run->next[i];
}
