#include "random_logic.h"

#include "logic/memories.h"
#include "testing.h"

enum {
    MEMORY_WIDTH = 3,
    MEMORY_ADDRESS_BITS = 2,
};

// Recent nodes are the likelier, so that the logic is deep.
static Literal random_literal(const Logic *logic)
{
    const int32_t literals = 2 * (int32_t)logic->nodes.count;
    return (Literal)(literals - 1 - random_below(1 + random_below(literals)));
}

static Literals random_literals(const Logic *logic, size_t count)
{
    Literals list = {0};
    while (list.count < count)
        ARRAY_PUSH(list, random_literal(logic));
    return list;
}

static void add_memory(Logic *logic)
{
    bool initial[MEMORY_WIDTH << MEMORY_ADDRESS_BITS];
    for (size_t i = 0; i < COUNT_OF(initial); i++)
        initial[i] = random_below(2);
    memories_add(logic, &(LogicMemory){.width = MEMORY_WIDTH,
                                       .depth = 1 << MEMORY_ADDRESS_BITS,
                                       .address_bits = MEMORY_ADDRESS_BITS,
                                       .initial = initial,
                                       .is_macro = true});
}

static void add_read(Logic *logic, uint32_t memory)
{
    Literals address = random_literals(logic, MEMORY_ADDRESS_BITS);
    memories_read(logic, memory, address.items);
    ARRAY_FREE(address);
}

static void add_write(const Logic *logic, uint32_t memory)
{
    MemoryWrite write = {random_literals(logic, MEMORY_ADDRESS_BITS)};
    write.data = random_literals(logic, MEMORY_WIDTH);
    write.enables = random_literals(logic, MEMORY_WIDTH);
    memories_write(logic, memory, write);
}

static void add_gates(Logic *logic, int32_t gates)
{
    for (int32_t i = 0; i < gates; i++) {
        const Literal a = random_literal(logic), b = random_literal(logic);
        (random_below(3) ? logic_and : logic_xor)(logic, a, b);
    }
}

static void add_gates_and_memories(Logic *logic, int32_t gates)
{
    add_memory(logic);
    add_memory(logic);
    const int32_t reads = 2 + random_below(3);
    for (int32_t i = 0; i < reads; i++) {
        add_gates(logic, gates / (reads + 1));
        add_read(logic, (uint32_t)(i + gates) % 2);
    }
    add_gates(logic, gates / (reads + 1));
    for (int32_t i = random_below(5); i > 0; i--)
        add_write(logic, (uint32_t)i % 2);
}

static Logic make_logic(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs,
                        bool has_memories)
{
    Logic logic = logic_create();
    char name[16];
    for (int32_t i = 0; i < inputs; i++) {
        snprintf(name, sizeof name, "i%d", i);
        logic_add_input(&logic, name);
    }
    for (int32_t i = 0; i < registers; i++)
        logic_add_register(&logic, random_below(2));
    (has_memories ? add_gates_and_memories : add_gates)(&logic, gates);
    for (size_t i = 0; i < logic.registers.count; i++)
        logic.registers.items[i].next = random_literal(&logic);
    for (int32_t i = 0; i < outputs; i++) {
        snprintf(name, sizeof name, "o%d", i);
        logic_add_output(&logic, name, random_literal(&logic));
    }
    return logic;
}

Logic random_logic(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs)
{
    return make_logic(inputs, registers, gates, outputs, false);
}

Logic random_logic_with_memories(int32_t inputs, int32_t registers, int32_t gates, int32_t outputs)
{
    return make_logic(inputs, registers, gates, outputs, true);
}

// Where a word begins in the state.
static size_t place_of_word(const Logic *logic, size_t memory, size_t word)
{
    size_t place = logic->registers.count + word * logic->memories.items[memory].width;
    for (size_t i = 0; i < memory; i++)
        place += memory_bits(&logic->memories.items[i]);
    return place;
}

static uint64_t number_in(const bool *values, const Literals *bits)
{
    uint64_t number = 0;
    for (size_t i = 0; i < bits->count; i++)
        number |= (uint64_t)values[bits->items[i]] << i;
    return number;
}

uint64_t plain_first_state(const Logic *logic)
{
    uint64_t state = 0;
    for (size_t i = 0; i < logic->registers.count; i++)
        state |= (uint64_t)logic->registers.items[i].initial << i;
    for (size_t i = 0; i < logic->memories.count; i++)
        for (size_t bit = 0; bit < memory_bits(&logic->memories.items[i]); bit++)
            state |= (uint64_t)logic->memories.items[i].initial[bit]
                     << (place_of_word(logic, i, 0) + bit);
    return state;
}

uint64_t plain_cycle(const Logic *logic, uint64_t inputs, uint64_t *state)
{
    bool *values = memory_zeroed(2 * logic->nodes.count, sizeof *values); // by literal
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_INPUT || node->kind == LOGIC_REGISTER)
            values[2 * i] = (node->kind == LOGIC_INPUT ? inputs : *state) >> node->number & 1;
        if (node->kind == LOGIC_READ) {
            const MemoryRead *read = &logic->reads.items[node->number];
            const size_t place =
                place_of_word(logic, read->memory, number_in(values, &read->address));
            values[2 * i] = *state >> (place + i - read->data / 2) & 1;
        }
        if (node->kind == LOGIC_AND)
            values[2 * i] = values[node->operands[0]] && values[node->operands[1]];
        if (node->kind == LOGIC_XOR)
            values[2 * i] = values[node->operands[0]] != values[node->operands[1]];
        values[2 * i + 1] = !values[2 * i];
    }
    const uint64_t outputs = number_in(values, &logic->outputs);
    for (size_t i = 0; i < logic->memories.count; i++) {
        for (size_t k = 0; k < logic->memories.items[i].writes.count; k++) {
            const MemoryWrite *write = &logic->memories.items[i].writes.items[k];
            const size_t place = place_of_word(logic, i, number_in(values, &write->address));
            const uint64_t mask = number_in(values, &write->enables) << place;
            *state = (*state & ~mask) | (number_in(values, &write->data) << place & mask);
        }
    }
    for (size_t i = 0; i < logic->registers.count; i++)
        *state = (*state & ~(UINT64_C(1) << i)) | (uint64_t)values[logic->registers.items[i].next]
                                                      << i;
    free(values);
    return outputs;
}
