// Each place that reads a memory gets a copy of its own, and every copy takes every write.
//
// A bank is read and written at one place in the ring, so its write cannot wait for what it reads.
// Such a write is held in registers, and reaches the banks in the next cycle. A read in that cycle
// still finds the old word there, so it takes the held bits in their place: a bypass.
#include "synth/memory/lower.h"

#include "logic/copy.h"
#include "logic/labels.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "logic/word.h"

typedef struct {
    const Logic *source;
    const MemoryPlan *plans;
    Lowered *results;
    Logic logic;
    LogicCopy copy;
    uint32_t macros;
    uint32_t *first_bank; // by read of the source: where its copy starts among the new memories
} Lowerer;

static void label_from(Logic *logic, size_t first_node, uint32_t label)
{
    for (size_t node = first_node; node < logic->nodes.count; node++)
        labels_offer(logic, 2 * (Literal)node, label);
}

static void add_copy(Lowerer *lowerer, uint32_t number)
{
    const LogicMemory *memory = &lowerer->source->memories.items[number];
    const WordPacking *packing = &lowerer->plans[number].packing;
    const uint32_t row_bits = packing_row_bits(packing), rows = UINT32_C(1) << row_bits;
    bool *blank = memory_zeroed(rows, BANK_WIDTH);
    const size_t first = lowerer->logic.memories.count;
    for (uint32_t i = 0; i < packing_banks(packing); i++) {
        memories_add(&lowerer->logic, &(LogicMemory){memory->name, memory->label, BANK_WIDTH, rows,
                                                     row_bits, .initial = blank, .is_macro = true});
        ARRAY_PUSH(lowerer->results[number].banks, lowerer->macros++);
    }
    free(blank);
    for (uint32_t word = 0; word < memory->depth; word++) {
        for (uint32_t bit = 0; bit < memory->width; bit++) {
            const BankBit at = packing_locate(packing, packing_entry(packing, word), bit);
            lowerer->logic.memories.items[first + at.bank].initial[at.row * BANK_WIDTH + at.place] =
                memory->initial[(size_t)word * memory->width + bit];
        }
    }
}

// Equal literals share a register. Only an enable needs one if it is constant, to start at 0.
static void hold(Lowerer *lowerer, const Literal *literals, size_t count, bool are_enables,
                 Literals *held)
{
    Map registers = {0};
    for (size_t i = 0; i < count; i++) {
        const Literal literal = literals[i];
        const bool is_constant = are_enables ? literal == LITERAL_FALSE : !literal_node(literal);
        if (!is_constant && !map_get(&registers, literal))
            map_put(&registers, literal, logic_add_register(&lowerer->logic, false));
        ARRAY_PUSH(*held, is_constant ? literal : (Literal)map_get(&registers, literal));
    }
    map_free(&registers);
}

// The bits of an address that is in the source, and then zeroes.
static Word address_of(const LogicMemory *memory, const Literals *address)
{
    Word word = {{0}};
    for (uint32_t i = 0; i < memory->address_bits; i++)
        word.bits[i] = address->items[i];
    return word;
}

static void add_held_write(Lowerer *lowerer, uint32_t number)
{
    const LogicMemory *memory = &lowerer->source->memories.items[number];
    const MemoryWrite *write = memory->writes.items;
    Literals *held = &lowerer->results[number].held;
    const size_t first_node = lowerer->logic.nodes.count;
    const Word address = address_of(memory, &write->address);
    hold(lowerer, address.bits, packing_entry_bits(&lowerer->plans[number].packing), false, held);
    hold(lowerer, write->data.items, memory->width, false, held);
    hold(lowerer, write->enables.items, memory->width, true, held);
    label_from(&lowerer->logic, first_node, memory->label);
}

static void add_memory(Lowerer *lowerer, uint32_t number)
{
    const MemoryPlan *plan = &lowerer->plans[number];
    if (!plan->is_banked) {
        copy_memory(&lowerer->copy, number);
        return;
    }
    for (size_t i = 0; i < plan->reads.count; i++) {
        lowerer->first_bank[plan->reads.items[i]] = (uint32_t)lowerer->logic.memories.count;
        add_copy(lowerer, number);
    }
    if (plan->holds_write)
        add_held_write(lowerer, number);
}

// The images of the first `count` bits, and then zeroes.
static Word image_of(const Lowerer *lowerer, Word word, uint32_t count)
{
    for (uint32_t i = 0; i < WORD_BITS; i++)
        word.bits[i] = i < count ? copy_image(&lowerer->copy, word.bits[i]) : LITERAL_FALSE;
    return word;
}

// A field is the place of a word in a row of all the banks: its column, and above that its level.
static uint32_t field_bits(const WordPacking *packing)
{
    return packing->column_bits + packing_level_bits(packing);
}

static Word field_of_entry(const WordPacking *packing, const Word *entry)
{
    Word field = {{0}};
    for (uint32_t i = 0; i < field_bits(packing); i++)
        field.bits[i] = entry->bits[i < packing->column_bits ? i : i + packing_row_bits(packing)];
    return field;
}

static BankBit locate_in_field(const WordPacking *packing, uint32_t field, uint32_t bit)
{
    const uint32_t level = field >> packing->column_bits, start = level << packing->column_bits;
    return packing_locate(packing, (start << packing_row_bits(packing)) + field - start, bit);
}

// Chooses among `count` fields from `first` on. That is a power of two.
static Literal read_bit(Logic *logic, const WordPacking *packing, const Literal *rows,
                        const Word *field, uint32_t bit, uint32_t first, uint32_t count)
{
    const uint32_t half = count / 2;
    if (!half) {
        const BankBit at = locate_in_field(packing, first, bit);
        return word_bit(rows[at.bank], at.place);
    }
    const Literal low = read_bit(logic, packing, rows, field, bit, first, half);
    const Literal high = read_bit(logic, packing, rows, field, bit, first + half, half);
    return logic_choose(logic, field->bits[__builtin_ctz(half)], high, low);
}

static void lower_read(Lowerer *lowerer, uint32_t number)
{
    Logic *logic = &lowerer->logic;
    const MemoryRead *read = &lowerer->source->reads.items[number];
    const LogicMemory *memory = &lowerer->source->memories.items[read->memory];
    const WordPacking *packing = &lowerer->plans[read->memory].packing;
    const size_t first_node = logic->nodes.count;
    const uint32_t entry_bits = packing_entry_bits(packing);
    const Word entry = image_of(lowerer, address_of(memory, &read->address), entry_bits);
    const Word field = field_of_entry(packing, &entry);
    Literal *rows = memory_zeroed(packing_banks(packing), sizeof *rows);
    for (uint32_t i = 0; i < packing_banks(packing); i++)
        rows[i] = memories_read(logic, lowerer->first_bank[number] + i,
                                entry.bits + packing->column_bits);

    const Literal *held = lowerer->results[read->memory].held.items;
    const Literal is_held = held ? logic_equal(logic, entry.bits, held, entry_bits) : LITERAL_FALSE;
    for (uint32_t bit = 0; bit < memory->width; bit++) {
        Literal value =
            read_bit(logic, packing, rows, &field, bit, 0, UINT32_C(1) << field_bits(packing));
        if (held)
            value = logic_choose(logic,
                                 logic_and(logic, is_held, held[entry_bits + memory->width + bit]),
                                 held[entry_bits + bit], value);
        lowerer->copy.images[literal_node(read->data) + bit] = value;
    }
    free(rows);
    label_from(logic, first_node, memory->label);
}

// Addresses wrap round at their width, as those of negative indices do.
static Literal is_in_range(Logic *logic, const LogicMemory *memory, const Word *address)
{
    const Word first = word_constant((uint64_t)memory->first), depth = word_constant(memory->depth);
    Word offset = word_subtract(logic, address, &first);
    for (uint32_t i = memory->address_bits; i < WORD_BITS; i++)
        offset.bits[i] = LITERAL_FALSE;
    return word_is_less(logic, &offset, &depth);
}

// In the order of a held write.
static Literals list_write(Lowerer *lowerer, uint32_t number)
{
    const LogicMemory *memory = &lowerer->source->memories.items[number];
    const MemoryWrite *write = memory->writes.items;
    const Word address = image_of(lowerer, address_of(memory, &write->address), WORD_BITS);
    const Literal is_inside = is_in_range(&lowerer->logic, memory, &address);
    Literals list = {0};
    for (uint32_t i = 0; i < packing_entry_bits(&lowerer->plans[number].packing); i++)
        ARRAY_PUSH(list, address.bits[i]);
    for (uint32_t i = 0; i < memory->width; i++)
        ARRAY_PUSH(list, copy_image(&lowerer->copy, write->data.items[i]));
    for (uint32_t i = 0; i < memory->width; i++)
        ARRAY_PUSH(list, logic_and(&lowerer->logic, is_inside,
                                   copy_image(&lowerer->copy, write->enables.items[i])));
    return list;
}

static void write_copy(Logic *logic, const WordPacking *packing, uint32_t first_bank,
                       const Literal *write)
{
    const uint32_t entry_bits = packing_entry_bits(packing);
    Word entry = {{0}};
    memcpy(entry.bits, write, entry_bits * sizeof *write);
    for (uint32_t i = 0; i < packing_banks(packing); i++) {
        MemoryWrite blank = {0};
        for (uint32_t k = 0; k < packing_row_bits(packing); k++)
            ARRAY_PUSH(blank.address, entry.bits[packing->column_bits + k]);
        for (uint32_t k = 0; k < BANK_WIDTH; k++) {
            ARRAY_PUSH(blank.data, LITERAL_FALSE);
            ARRAY_PUSH(blank.enables, LITERAL_FALSE);
        }
        memories_write(logic, first_bank + i, blank);
    }
    const Word wanted = field_of_entry(packing, &entry);
    for (uint32_t field = 0; field < UINT32_C(1) << field_bits(packing); field++) {
        const Word own = word_constant(field);
        const Literal is_chosen = logic_equal(logic, wanted.bits, own.bits, field_bits(packing));
        for (uint32_t bit = 0; bit < packing->width; bit++) {
            const BankBit at = locate_in_field(packing, field, bit);
            const MemoryWrite *port = logic->memories.items[first_bank + at.bank].writes.items;
            port->data.items[at.place] = write[entry_bits + bit];
            port->enables.items[at.place] =
                logic_and(logic, is_chosen, write[entry_bits + packing->width + bit]);
        }
    }
}

static void lower_write(Lowerer *lowerer, uint32_t number)
{
    Logic *logic = &lowerer->logic;
    const MemoryPlan *plan = &lowerer->plans[number];
    const Literals *held = &lowerer->results[number].held;
    const size_t first_node = logic->nodes.count;
    Literals write = list_write(lowerer, number);
    for (size_t i = 0; i < MIN(held->count, write.count); i++)
        if (literal_node(held->items[i]))
            logic_set_next(logic, held->items[i], write.items[i]);
    for (size_t i = 0; i < plan->reads.count; i++)
        write_copy(logic, &plan->packing, lowerer->first_bank[plan->reads.items[i]],
                   plan->holds_write ? held->items : write.items);
    ARRAY_FREE(write);
    label_from(logic, first_node, lowerer->source->memories.items[number].label);
}

static bool is_planned(const MemoryPlan *plan, uint32_t read)
{
    for (size_t i = 0; i < plan->reads.count; i++)
        if (plan->reads.items[i] == read)
            return true;
    return false;
}

// A read that nothing needs gives zeroes.
static void copy_nodes(Lowerer *lowerer)
{
    const Logic *source = lowerer->source;
    for (uint32_t i = 1; i < source->nodes.count; i++) {
        const LogicNode *node = &source->nodes.items[i];
        const MemoryRead *read =
            node->kind == LOGIC_READ ? &source->reads.items[node->number] : NULL;
        if (node_is_gate(node) || (read && !lowerer->plans[read->memory].is_banked))
            copy_node(&lowerer->copy, i);
        else if (read && i == literal_node(read->data) &&
                 is_planned(&lowerer->plans[read->memory], node->number))
            lower_read(lowerer, node->number);
    }
}

void memories_lower(Logic *logic, const MemoryPlan *plans, Lowered *results)
{
    Lowerer lowerer = {logic, plans, results, logic_create(),
                       .first_bank = memory_zeroed(logic->reads.count + 1, sizeof(uint32_t))};
    lowerer.copy = copy_create(&lowerer.logic, logic);
    copy_sources(&lowerer.copy);
    for (uint32_t i = 0; i < logic->memories.count; i++)
        add_memory(&lowerer, i);
    copy_nodes(&lowerer);
    copy_connect(&lowerer.copy);
    for (uint32_t i = 0; i < logic->memories.count; i++)
        if (plans[i].is_banked && logic->memories.items[i].writes.count)
            lower_write(&lowerer, i);
    logic_replace(logic, lowerer.logic, lowerer.copy.images);
    copy_free(&lowerer.copy);
    free(lowerer.first_bank);
}
