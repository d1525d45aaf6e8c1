// The sizes here are estimates in cells, which were fitted to circuits that the builder made. They
// only choose between two right results.
#include "synth/memory/plan.h"

#include "base/numbers.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "synth/memory/ports.h"

#include <inttypes.h>

enum {
    CELLS_FOR_GATE = 130,
    CELLS_FOR_PORT_BIT = 200, // the gates with which one port reaches one bit of registers
    CELLS_FOR_RAM_CONVERTERS = 25000,
    CELLS_FOR_ROM_CONVERTERS = 12000,
    CELLS_FOR_RAM_BIT = 11,
    CELLS_FOR_ROM_BIT = 9,
    STALL = 700, // generations, and so cells of each register's lane
    // Only a ROM in banks can be loaded again, which is worth so many times the cells.
    WORTH_OF_LOADING = 2,
};

typedef struct {
    Logic *logic;
    const MemoryHints *hints;
    MemoryPlan *plans;
    uint64_t registers; // with those of the memories that have become gates
    uint64_t bank_bits;
    Error *error;
} Planner;

// The length of a register's lane round the ring.
static uint64_t lane_cells(uint64_t registers)
{
    return 300 + 16 * square_root_up(registers);
}

// A word that no address reaches takes no registers.
static uint64_t count_written_bits(const LogicMemory *memory)
{
    uint64_t words = 0;
    for (size_t i = 0; i < memory->writes.count; i++) {
        uint32_t variable = 0;
        for (uint32_t k = 0; k < memory->address_bits; k++)
            variable += literal_node(memory->writes.items[i].address.items[k]) != 0;
        words += UINT64_C(1) << variable;
    }
    return MIN(words, memory->depth) * memory->width;
}

// The multiplexers of a ROM, in which like parts are shared as in a decision diagram.
static uint64_t count_multiplexers(const LogicMemory *memory)
{
    Map shared = {0};
    uint32_t *parts = memory_zeroed(memory->depth, sizeof *parts);
    for (uint32_t bit = 0; bit < memory->width; bit++) {
        for (size_t word = 0; word < memory->depth; word++)
            parts[word] = memory->initial[word * memory->width + bit];
        for (size_t step = 1; step < memory->depth; step *= 2) {
            for (size_t word = 0; word + step < memory->depth; word += 2 * step) {
                if (parts[word] == parts[word + step])
                    continue;
                const uint64_t key =
                    hash_mix((uint64_t)parts[word] << 32 | parts[word + step]) + step;
                if (!map_get(&shared, key))
                    map_put(&shared, key, shared.count + 2);
                parts[word] = (uint32_t)map_get(&shared, key);
            }
        }
    }
    const uint64_t count = shared.count;
    map_free(&shared);
    free(parts);
    return count;
}

// A ROM that has a file, or no contents at all, is likely to be loaded with any words.
static bool is_for_loading(const LogicMemory *memory, const MemoryHints *hints)
{
    return memory->name &&
           (hints->is_from_file || !memchr(memory->initial, true, memory_bits(memory)));
}

static uint64_t estimate_gates(const Planner *planner, uint32_t number)
{
    const LogicMemory *memory = &planner->logic->memories.items[number];
    const uint64_t reads = planner->plans[number].reads.count;
    if (memory->writes.count) {
        const uint64_t bits = count_written_bits(memory);
        return bits * (CELLS_FOR_PORT_BIT * (reads + 1) + lane_cells(planner->registers + bits));
    }
    const bool is_loaded = is_for_loading(memory, &planner->hints[number]);
    const uint64_t gates =
        reads * (is_loaded ? memory_bits(memory) / 3 : count_multiplexers(memory) * 3 / 2);
    return gates * 2 * square_root_up(gates + 4 * planner->registers) *
           (is_loaded ? WORTH_OF_LOADING : 1);
}

static uint64_t bits_of_copy(const WordPacking *packing)
{
    return (uint64_t)packing_banks(packing) * BANK_WIDTH << packing_row_bits(packing);
}

static uint64_t estimate_copy(const WordPacking *packing, bool is_written)
{
    const uint64_t columns = UINT64_C(1) << packing->column_bits;
    const uint64_t gates = (columns - 1) * (3 * (uint64_t)packing->width + (is_written ? 2 : 0));
    return (uint64_t)packing_banks(packing) *
               (is_written ? CELLS_FOR_RAM_CONVERTERS : CELLS_FOR_ROM_CONVERTERS) +
           gates * CELLS_FOR_GATE +
           bits_of_copy(packing) * (is_written ? CELLS_FOR_RAM_BIT : CELLS_FOR_ROM_BIT);
}

static WordPacking choose_packing(const LogicMemory *memory)
{
    WordPacking best = {memory->width, memory->depth, memory->first};
    for (WordPacking other = best; packing_is_valid(&other); other.column_bits++)
        if (estimate_copy(&other, memory->writes.count) <
            estimate_copy(&best, memory->writes.count))
            best = other;
    return best;
}

// All lanes are longer by the stall of the first bank. Later banks mostly share that stall.
static uint64_t estimate_banks(const Planner *planner, uint32_t number)
{
    const LogicMemory *memory = &planner->logic->memories.items[number];
    const MemoryPlan *plan = &planner->plans[number];
    const uint64_t waiting = planner->bank_bits ? 0 : planner->registers + memory->width;
    return plan->reads.count * estimate_copy(&plan->packing, memory->writes.count) +
           waiting * STALL;
}

static bool refuse(const Planner *planner, uint32_t number)
{
    const LogicMemory *memory = &planner->logic->memories.items[number];
    const char *place = planner->hints[number].place;
    return memory->name ? fail_within(planner->error, "%sthe memory '%s' ", place, memory->name)
                        : fail_within(planner->error, "%sa table of constants ", place);
}

static bool refuse_size(const Planner *planner, uint32_t number, uint64_t bits)
{
    const size_t reads = planner->plans[number].reads.count;
    char *copies = memory_format(", with a copy for each of the %zu places that read it", reads);
    error_set(planner->error, ERROR_INPUT,
              "takes %" PRIu64 " bits%s, and the limit for all of a circuit's memories is %d", bits,
              reads > 1 ? copies : "", MOST_BITS_IN_BANKS);
    free(copies);
    return refuse(planner, number);
}

static bool refuse_writes(const Planner *planner, uint32_t number)
{
    error_set(planner->error, ERROR_INPUT,
              "may be written at two addresses in one cycle, which only a memory of gates can be, "
              "of up to %d bits; write one word a cycle, and clear it with 'initial' or a counter",
              MOST_BITS_IN_REGISTERS);
    return refuse(planner, number);
}

static bool choose(Planner *planner, uint32_t number)
{
    const LogicMemory *memory = &planner->logic->memories.items[number];
    const MemoryStyle style = planner->hints[number].style;
    MemoryPlan *plan = &planner->plans[number];
    const uint64_t written = count_written_bits(memory);
    const bool needs_banks = style == STYLE_BLOCK || written > MOST_BITS_IN_REGISTERS;
    if (style == STYLE_LOGIC && needs_banks) {
        error_set(planner->error, ERROR_INPUT,
                  "has %" PRIu64 " bits, which is over the limit of %d for a memory of gates; "
                  "remove its ram_style attribute",
                  written, MOST_BITS_IN_REGISTERS);
        return refuse(planner, number);
    }
    const uint64_t bits = plan->reads.count * bits_of_copy(&plan->packing);
    const bool fits = planner->bank_bits + bits <= MOST_BITS_IN_BANKS;
    if (needs_banks && !fits)
        return refuse_size(planner, number, bits);
    plan->is_banked =
        style != STYLE_LOGIC && fits &&
        (needs_banks || estimate_banks(planner, number) < estimate_gates(planner, number)) &&
        ports_merge_writes(planner->logic, number);
    if (needs_banks && !plan->is_banked)
        return refuse_writes(planner, number);
    planner->bank_bits += plan->is_banked ? bits : 0;
    planner->registers += plan->is_banked ? 0 : written;
    return true;
}

static void find_needs(Planner *planner)
{
    const Logic *logic = planner->logic;
    Literals roots = logic_roots(logic);
    bool *is_needed = logic_cone(logic, roots.items, roots.count);
    for (size_t i = 0; i < logic->registers.count; i++)
        planner->registers += is_needed[literal_node(logic->registers.items[i].value)];
    for (uint32_t i = 0; i < logic->reads.count; i++) {
        const MemoryRead *read = &logic->reads.items[i];
        if (memchr(is_needed + literal_node(read->data), true,
                   logic->memories.items[read->memory].width))
            ARRAY_PUSH(planner->plans[read->memory].reads, i);
    }
    for (size_t i = 0; i < logic->memories.count; i++) {
        LogicMemory *memory = &logic->memories.items[i];
        while (!planner->plans[i].reads.count && memory->writes.count)
            memory_write_free(&memory->writes.items[--memory->writes.count]);
        planner->plans[i].packing = choose_packing(memory);
    }
    free(is_needed);
    ARRAY_FREE(roots);
}

static bool depends_on_bank(const Logic *logic, const MemoryPlan *plans, const MemoryWrite *write)
{
    Literals inputs = {0};
    memory_write_list(write, &inputs);
    bool *is_read = logic_fan_in(logic, inputs.items, inputs.count), depends = false;
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        depends |= is_read[i] && node->kind == LOGIC_READ &&
                   plans[logic->reads.items[node->number].memory].is_banked;
    }
    free(is_read);
    ARRAY_FREE(inputs);
    return depends;
}

// The largest memory comes first, since it is the likeliest to be worth a stall.
static Indices order_by_size(const Logic *logic)
{
    Indices order = {0};
    for (uint32_t i = 0; i < logic->memories.count; i++) {
        ARRAY_PUSH(order, i);
        size_t place = i;
        for (; place && memory_bits(&logic->memories.items[order.items[place - 1]]) <
                            memory_bits(&logic->memories.items[i]);
             place--)
            order.items[place] = order.items[place - 1];
        order.items[place] = i;
    }
    return order;
}

bool memories_plan(Logic *logic, const MemoryHints *hints, MemoryPlan *plans, Error *error)
{
    Planner planner = {logic, hints, plans, .error = error};
    find_needs(&planner);
    Indices order = order_by_size(logic);
    bool planned = true;
    for (size_t i = 0; i < order.count && planned; i++)
        planned = !plans[order.items[i]].reads.count || choose(&planner, order.items[i]);
    ARRAY_FREE(order);
    for (size_t i = 0; i < logic->memories.count && planned; i++) {
        const LogicMemory *memory = &logic->memories.items[i];
        plans[i].holds_write = plans[i].is_banked && memory->writes.count &&
                               depends_on_bank(logic, plans, memory->writes.items);
    }
    return planned;
}
