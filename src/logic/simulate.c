#include "logic/simulate.h"

#include "logic/memories.h"

LogicRun logic_run_create(const Logic *logic)
{
    const LogicRun run = {logic, memory_zeroed(logic->nodes.count, sizeof(uint64_t)),
                          memory_zeroed(logic->registers.count + 1, sizeof(uint64_t)),
                          memory_zeroed(logic->memories.count + 1, sizeof(uint64_t *))};
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        run.values[literal_node(stored->value)] = -(uint64_t)stored->initial;
    }
    for (size_t i = 0; i < logic->memories.count; i++) {
        const LogicMemory *memory = &logic->memories.items[i];
        run.stored[i] = memory_zeroed(memory_bits(memory), sizeof(uint64_t));
        for (size_t bit = 0; bit < memory_bits(memory); bit++)
            if (memory->initial[bit])
                run.stored[i][bit] = UINT64_MAX;
    }
    return run;
}

void logic_run_free(LogicRun *run)
{
    for (size_t i = 0; run->stored && run->stored[i]; i++)
        free(run->stored[i]);
    free(run->stored);
    free(run->values);
    free(run->next);
}

// Some of the 64 runs, which all have the same address.
typedef struct {
    uint64_t runs;
    uint64_t *word; // or NULL, if the address is out of range
} Access;

// Takes the first of the runs that are `left`, and all others that have its address.
static Access take_access(const LogicRun *run, size_t memory, const Literals *address,
                          uint64_t *left)
{
    const int32_t first = __builtin_ctzll(*left);
    uint64_t runs = *left, number = 0;
    for (size_t i = 0; i < address->count; i++) {
        const uint64_t values = logic_run_value(run, address->items[i]), bit = values >> first & 1;
        runs &= bit ? values : ~values;
        number |= bit << i;
    }
    *left &= ~runs;
    const LogicMemory *shape = &run->logic->memories.items[memory];
    const uint64_t word = (number - (uint64_t)shape->first) % (UINT64_C(1) << shape->address_bits);
    return (Access){runs, word < shape->depth ? run->stored[memory] + word * shape->width : NULL};
}

static void read_word(const LogicRun *run, const MemoryRead *read)
{
    const uint32_t width = run->logic->memories.items[read->memory].width;
    uint64_t *data = &run->values[literal_node(read->data)];
    memset(data, 0, width * sizeof *data);
    for (uint64_t left = UINT64_MAX; left;) {
        const Access access = take_access(run, read->memory, &read->address, &left);
        for (size_t bit = 0; bit < width && access.word; bit++)
            data[bit] |= access.word[bit] & access.runs;
    }
}

static void write_word(const LogicRun *run, size_t memory, const MemoryWrite *write)
{
    uint64_t left = 0;
    for (size_t bit = 0; bit < write->enables.count; bit++)
        left |= logic_run_value(run, write->enables.items[bit]);
    while (left) {
        const Access access = take_access(run, memory, &write->address, &left);
        for (size_t bit = 0; bit < write->data.count && access.word; bit++)
            access.word[bit] ^= (access.word[bit] ^ logic_run_value(run, write->data.items[bit])) &
                                logic_run_value(run, write->enables.items[bit]) & access.runs;
    }
}

static void evaluate_gates(const LogicRun *run, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const LogicNode *node = &run->logic->nodes.items[i];
        if (!node_is_gate(node))
            continue;
        const uint64_t a = logic_run_value(run, node->operands[0]),
                       b = logic_run_value(run, node->operands[1]);
        run->values[i] = node->kind == LOGIC_AND ? a & b : a ^ b;
    }
}

void logic_run_evaluate_gates(const LogicRun *run)
{
    evaluate_gates(run, 0, run->logic->nodes.count);
}

void logic_run_evaluate(const LogicRun *run)
{
    size_t done = 0;
    for (size_t i = 0; i < run->logic->reads.count; i++) {
        const MemoryRead *read = &run->logic->reads.items[i];
        evaluate_gates(run, done, literal_node(read->data));
        read_word(run, read);
        done = literal_node(read->data);
    }
    evaluate_gates(run, done, run->logic->nodes.count);
}

void logic_run_clock(const LogicRun *run)
{
    for (size_t i = 0; i < run->logic->memories.count; i++)
        for (size_t k = 0; k < run->logic->memories.items[i].writes.count; k++)
            write_word(run, i, &run->logic->memories.items[i].writes.items[k]);
    const Register *registers = run->logic->registers.items;
    for (size_t i = 0; i < run->logic->registers.count; i++)
        run->next[i] = logic_run_value(run, registers[i].next);
    for (size_t i = 0; i < run->logic->registers.count; i++)
        run->values[literal_node(registers[i].value)] = run->next[i];
}
