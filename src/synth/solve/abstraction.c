#include "synth/solve/abstraction.h"

#include "logic/copy.h"
#include "logic/expand.h"
#include "logic/memories.h"
#include "synth/solve/twins.h"

enum {
    MOST_EXPANDED_BITS = 1 << 12 // of a memory that has no twin
};

static Literal bits_differ(const LogicCopy *copy, Literal a, Literal b)
{
    return logic_xor(copy->to, copy_image(copy, a), copy_image(copy, b));
}

static Literal addresses_differ(const LogicCopy *copy, const Literals *a, const Literals *b)
{
    Literal differ = LITERAL_FALSE;
    for (size_t i = 0; i < a->count; i++)
        differ = logic_or(copy->to, differ, bits_differ(copy, a->items[i], b->items[i]));
    return differ;
}

// The address and the data matter only where a bit is enabled.
static Literal writes_differ(const LogicCopy *copy, const MemoryWrite *a, const MemoryWrite *b)
{
    Logic *logic = copy->to;
    const Literal is_elsewhere = addresses_differ(copy, &a->address, &b->address);
    Literal differ = LITERAL_FALSE;
    for (size_t i = 0; i < a->enables.count; i++) {
        const Literal is_other =
            logic_or(logic, is_elsewhere, bits_differ(copy, a->data.items[i], b->data.items[i]));
        differ =
            logic_or(logic, differ, bits_differ(copy, a->enables.items[i], b->enables.items[i]));
        differ = logic_or(logic, differ,
                          logic_and(logic, copy_image(copy, a->enables.items[i]), is_other));
    }
    return differ;
}

// This is Ackermann's reduction: the word of any earlier read of the same address, or else a new
// input.
static Literal read_freely(const LogicCopy *copy, const uint32_t *twins, size_t node)
{
    const MemoryRead *reads = copy->from->reads.items,
                     *own = &reads[copy->from->nodes.items[node].number];
    const uint32_t bit = (uint32_t)node - literal_node(own->data);
    Literal value = logic_add_input(copy->to, "");
    for (const MemoryRead *earlier = reads; earlier < own; earlier++)
        if (earlier->memory == own->memory || earlier->memory == twins[own->memory])
            value = logic_choose(copy->to, addresses_differ(copy, &own->address, &earlier->address),
                                 value, copy_image(copy, word_bit(earlier->data, bit)));
    return value;
}

Logic abstraction_free_reads(const Logic *logic)
{
    Logic abstract = logic_create();
    LogicCopy copy = copy_create(&abstract, logic);
    copy_sources(&copy);
    uint32_t *twins = twins_find(logic);
    const LogicMemory *memories = logic->memories.items;
    for (uint32_t i = 0; i < logic->memories.count; i++)
        if (twins[i] == i && memory_bits(&memories[i]) <= MOST_EXPANDED_BITS)
            copy_memory(&copy, i);
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_READ && !copy.memories[logic->reads.items[node->number].memory])
            copy.images[i] = read_freely(&copy, twins, i);
        else if (node->kind == LOGIC_READ || node_is_gate(node))
            copy_node(&copy, i);
    }
    copy_connect(&copy);

    Literal output = copy_image(&copy, logic->outputs.items[0]);
    for (uint32_t i = 0; i < logic->memories.count; i++)
        for (size_t k = 0; k < memories[i].writes.count && i < twins[i]; k++)
            output = logic_or(&abstract, output,
                              writes_differ(&copy, &memories[i].writes.items[k],
                                            &memories[twins[i]].writes.items[k]));
    logic_add_output(&abstract, "", output);
    memories_expand(&abstract);
    free(twins);
    copy_free(&copy);
    return abstract;
}

// The registers that stand for a memory. Where nothing has been written, a ROM gives its first
// contents.
typedef struct {
    Literals address, data, is_written; // the last two by bit
} KeptWord;

static Literals add_registers(Logic *logic, uint32_t count)
{
    Literals registers = {0};
    while (registers.count < count)
        ARRAY_PUSH(registers, logic_add_register(logic, false));
    return registers;
}

static Literal is_kept_address(const LogicCopy *copy, uint32_t memory, const KeptWord *word,
                               const Literals *address)
{
    Literals images = copy_list(copy, address);
    const Literal is_kept = memories_match(copy->to, memory, word->address.items, images.items);
    ARRAY_FREE(images);
    return is_kept;
}

static void set_next_if(Logic *logic, Literal condition, Literal stored, Literal next)
{
    const Literal before =
        logic->registers.items[logic->nodes.items[literal_node(stored)].number].next;
    logic_set_next(logic, stored, logic_choose(logic, condition, next, before));
}

// Returns whether the write is to a second word.
static Literal keep_write(const LogicCopy *copy, uint32_t memory, const KeptWord *word,
                          const MemoryWrite *write)
{
    Logic *logic = copy->to;
    Literals enables = copy_list(copy, &write->enables);
    const Literal is_on = logic_any(logic, &enables);
    for (size_t i = 0; i < word->address.count; i++)
        set_next_if(logic, is_on, word->address.items[i],
                    copy_image(copy, write->address.items[i]));
    for (size_t i = 0; i < word->data.count; i++) {
        set_next_if(logic, enables.items[i], word->data.items[i],
                    copy_image(copy, write->data.items[i]));
        set_next_if(logic, enables.items[i], word->is_written.items[i], LITERAL_TRUE);
    }
    ARRAY_FREE(enables);
    const Literal is_second = logic_and(logic, is_on, logic_any(logic, &word->is_written));
    return logic_and(logic, is_second,
                     literal_not(is_kept_address(copy, memory, word, &write->address)));
}

static Literal read_kept(const LogicCopy *copy, const KeptWord *words, size_t node)
{
    const MemoryRead *read = &copy->from->reads.items[copy->from->nodes.items[node].number];
    const KeptWord *word = &words[read->memory];
    const size_t bit = node - literal_node(read->data);
    const Literal is_there = is_kept_address(copy, read->memory, word, &read->address);
    return logic_choose(copy->to, logic_and(copy->to, is_there, word->is_written.items[bit]),
                        word->data.items[bit], copy->images[node]);
}

Logic abstraction_one_word(const Logic *logic)
{
    Logic abstract = logic_create();
    LogicCopy copy = copy_create(&abstract, logic);
    copy_sources(&copy);
    copy_memories(&copy, NULL);
    const LogicMemory *memories = logic->memories.items;
    KeptWord *words = memory_zeroed(logic->memories.count, sizeof *words);
    for (size_t i = 0; i < logic->memories.count; i++) {
        words[i].address = add_registers(&abstract, memories[i].address_bits);
        words[i].data = add_registers(&abstract, memories[i].width);
        words[i].is_written = add_registers(&abstract, memories[i].width);
    }
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_READ || node_is_gate(node))
            copy_node(&copy, i);
        if (node->kind == LOGIC_READ)
            copy.images[i] = read_kept(&copy, words, i);
    }
    copy_next_values(&copy);

    const Literal is_lost = logic_add_register(&abstract, false);
    for (uint32_t i = 0; i < logic->memories.count; i++) {
        for (size_t k = 0; k < memories[i].writes.count; k++)
            set_next_if(&abstract, keep_write(&copy, i, &words[i], &memories[i].writes.items[k]),
                        is_lost, LITERAL_TRUE);
        ARRAY_FREE(words[i].address);
        ARRAY_FREE(words[i].data);
        ARRAY_FREE(words[i].is_written);
    }
    logic_add_output(
        &abstract, "",
        logic_and(&abstract, copy_image(&copy, logic->outputs.items[0]), literal_not(is_lost)));
    memories_expand(&abstract);
    free(words);
    copy_free(&copy);
    return abstract;
}
