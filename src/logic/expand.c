#include "logic/expand.h"

#include "logic/copy.h"
#include "logic/labels.h"
#include "logic/memories.h"
#include "logic/prune.h"

#include <inttypes.h>

enum {
    MOST_SMALL_DEPTH = 16
};

typedef struct {
    Logic *logic, expanded;
    LogicCopy copy;
    Literal **words; // by memory: the bits of all its words, or NULL for a macro
} Expander;

static Literal image(const Expander *expander, Literal literal)
{
    return copy_image(&expander->copy, literal);
}

static void label_from(Expander *expander, size_t first_node, uint32_t label)
{
    for (size_t node = first_node; node < expander->expanded.nodes.count; node++)
        labels_offer(&expander->expanded, 2 * (Literal)node, label);
}

static void name_word(Expander *expander, const LogicMemory *memory, uint32_t word,
                      const Literal *bits, NetList *named)
{
    Net net = {memory_format("%s[%" PRId64 "]", memory->name, (int64_t)memory->first + word),
               (int32_t)memory->width - 1};
    for (uint32_t bit = memory->width; bit--;) {
        ARRAY_PUSH(net.bits, bits[bit]);
        if (!memory->label)
            continue;
        char *module = memory_format("%s", expander->logic->labels.items[memory->label - 1].module);
        labels_offer(
            &expander->expanded, bits[bit],
            labels_add(expander->logic, (Label){module, memory_format("%s[%u]", net.name, bit)}));
    }
    ARRAY_PUSH(*named, net);
}

static Literal *add_words(Expander *expander, const LogicMemory *memory, NetList *named)
{
    Literal *bits = memory_zeroed(memory_bits(memory), sizeof *bits);
    for (size_t i = 0; i < memory_bits(memory); i++)
        bits[i] = memory->writes.count ? logic_add_register(&expander->expanded, memory->initial[i])
                                       : memory->initial[i];
    for (uint32_t word = 0; word < memory->depth && memory->writes.count && memory->name; word++)
        name_word(expander, memory, word, bits + (size_t)word * memory->width, named);
    return bits;
}

// The words of a memory whose addresses agree in some bits.
typedef struct {
    uint64_t first;     // the number of the first of them
    uint32_t low, high; // the bits from `low` up to before `high` are still open
} WordSet;

// One bit of the word that the address chooses. The lowest bit of the address is at the leaves of
// the tree, since neighbouring words are most alike. But it also changes most often, so in a large
// RAM it is at the root, where it makes few events. Words that do not start at 0 need that order
// too.
static Literal choose_word(Expander *expander, const MemoryRead *read, uint32_t bit, WordSet set)
{
    const LogicMemory *memory = &expander->logic->memories.items[read->memory];
    if (set.low == set.high)
        return expander->words[read->memory][set.first * memory->width + bit];
    const bool is_large_ram = memory->writes.count && memory->depth > MOST_SMALL_DEPTH;
    const uint32_t level = is_large_ram || memory->first ? set.low++ : --set.high;
    WordSet others = set;
    others.first += UINT64_C(1) << level;
    if (others.first >= memory->depth)
        return choose_word(expander, read, bit, set);
    const Literal wants_others = image(expander, read->address.items[level]) ^
                                 (Literal)(((uint64_t)memory->first + set.first) >> level & 1);
    if (!literal_node(wants_others))
        return choose_word(expander, read, bit, wants_others ? others : set);
    const Literal own = choose_word(expander, read, bit, set);
    return logic_choose(&expander->expanded, wants_others, choose_word(expander, read, bit, others),
                        own);
}

static Literal expand_read(Expander *expander, uint32_t node)
{
    const MemoryRead *read =
        &expander->logic->reads.items[expander->logic->nodes.items[node].number];
    const LogicMemory *memory = &expander->logic->memories.items[read->memory];
    const size_t first_node = expander->expanded.nodes.count;
    const Literal value = choose_word(expander, read, node - literal_node(read->data),
                                      (WordSet){.high = memory->address_bits});
    label_from(expander, first_node,
               memory->label ? memory->label : labels_get(expander->logic, node));
    return value;
}

static void expand_write(Expander *expander, const LogicMemory *memory, const MemoryWrite *write,
                         const Literal *bits)
{
    Logic *logic = &expander->expanded;
    Literal address[MEMORY_MOST_ADDRESS_BITS], own[MEMORY_MOST_ADDRESS_BITS];
    for (uint32_t i = 0; i < memory->address_bits; i++)
        address[i] = image(expander, write->address.items[i]);
    for (uint32_t word = 0; word < memory->depth; word++) {
        for (uint32_t i = 0; i < memory->address_bits; i++)
            own[i] = ((uint64_t)memory->first + word) >> i & 1;
        const Literal is_chosen = logic_equal(logic, address, own, memory->address_bits);
        for (uint32_t i = 0; i < memory->width; i++) {
            const Literal value = bits[(size_t)word * memory->width + i];
            const Literal enable =
                logic_and(logic, is_chosen, image(expander, write->enables.items[i]));
            const Literal before =
                logic->registers.items[logic->nodes.items[literal_node(value)].number].next;
            logic_set_next(
                logic, value,
                logic_choose(logic, enable, image(expander, write->data.items[i]), before));
        }
    }
}

// Whatever is written is kept, so it is needed too.
static bool *find_needed(const Logic *logic)
{
    Literals roots = logic_roots(logic);
    for (size_t i = 0; i < logic->memories.count; i++)
        for (size_t k = 0; k < logic->memories.items[i].writes.count; k++)
            memory_write_list(&logic->memories.items[i].writes.items[k], &roots);
    bool *is_needed = logic_cone(logic, roots.items, roots.count);
    ARRAY_FREE(roots);
    return is_needed;
}

static void copy_nodes(Expander *expander)
{
    const Logic *logic = expander->logic;
    bool *is_needed = find_needed(logic);
    for (uint32_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (!is_needed[i] || !(node_is_gate(node) || node->kind == LOGIC_READ))
            continue;
        if (node->kind == LOGIC_READ && expander->words[logic->reads.items[node->number].memory])
            expander->copy.images[i] = expand_read(expander, i);
        else
            copy_node(&expander->copy, i);
    }
    copy_connect(&expander->copy);
    free(is_needed);
}

void memories_expand(Logic *logic)
{
    const size_t count = logic->memories.count;
    Expander expander = {logic, logic_create(),
                         .words = memory_zeroed(count + 1, sizeof(Literal *))};
    expander.copy = copy_create(&expander.expanded, logic);
    copy_sources(&expander.copy);
    NetList named = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (logic->memories.items[i].is_macro)
            copy_memory(&expander.copy, i);
        else
            expander.words[i] = add_words(&expander, &logic->memories.items[i], &named);
    }
    copy_nodes(&expander);
    for (size_t i = 0; i < count; i++) {
        const LogicMemory *memory = &logic->memories.items[i];
        for (size_t k = 0; k < memory->writes.count && expander.words[i]; k++)
            expand_write(&expander, memory, &memory->writes.items[k], expander.words[i]);
        free(expander.words[i]);
    }
    logic_replace(logic, expander.expanded, expander.copy.images);
    for (size_t i = 0; i < named.count; i++)
        ARRAY_PUSH(logic->nets, named.items[i]);
    ARRAY_FREE(named);
    logic_prune(logic, NULL);
    free(expander.words);
    copy_free(&expander.copy);
}
