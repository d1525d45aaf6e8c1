// Only nets are followed from one restatement of the logic to the next. The words of a memory of
// registers are nets already. A held write is made one, under a name that no source can have.
#include "synth/memory/built.h"

#include "base/names.h"
#include "logic/expand.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "logic/sweep.h"
#include "synth/memory/lower.h"

#include <inttypes.h>

#define HELD_PREFIX "held write of "

static Net take_net(Logic *logic, size_t number)
{
    const Net net = logic->nets.items[number];
    memmove(logic->nets.items + number, logic->nets.items + number + 1,
            (--logic->nets.count - number) * sizeof net);
    return net;
}

static BuiltMemory describe(const LogicMemory *memory, const MemoryPlan *plan)
{
    const MemoryStorage of_gates = memory->writes.count ? STORAGE_REGISTERS : STORAGE_GATES;
    BuiltMemory built = {
        {text_copy(memory->name), plan->is_banked ? STORAGE_BANKS : of_gates, plan->packing},
        plan->holds_write};
    built.record.packing.column_bits *= plan->is_banked;
    return built;
}

static void lower(BuiltMemories *memories, Logic *logic, const MemoryPlan *plans)
{
    const size_t count = logic->memories.count;
    Indices sources = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!logic->memories.items[i].name || !plans[i].reads.count)
            continue;
        ARRAY_PUSH(*memories, describe(&logic->memories.items[i], &plans[i]));
        ARRAY_PUSH(sources, i);
    }
    Lowered *results = memory_zeroed(count, sizeof *results);
    memories_lower(logic, plans, results);
    for (size_t i = 0; i < sources.count; i++) {
        MemoryRecord *record = &memories->items[i].record;
        Lowered *result = &results[sources.items[i]];
        record->banks = result->banks;
        if (memories->items[i].holds_write)
            ARRAY_PUSH(logic->nets,
                       (Net){memory_format(HELD_PREFIX "%s", record->name), .bits = result->held});
        *result = (Lowered){0};
    }
    for (size_t i = 0; i < count; i++) {
        ARRAY_FREE(results[i].banks);
        ARRAY_FREE(results[i].held);
    }
    free(results);
    ARRAY_FREE(sources);
}

bool built_memories_create(BuiltMemories *memories, Logic *logic, const MemoryHints *hints,
                           Error *error)
{
    const size_t count = logic->memories.count;
    MemoryPlan *plans = memory_zeroed(count + 1, sizeof *plans);
    const bool planned = memories_plan(logic, hints, plans, error);
    if (planned && count)
        lower(memories, logic, plans);
    if (planned)
        memories_expand(logic);
    for (size_t i = 0; i < count; i++)
        ARRAY_FREE(plans[i].reads);
    free(plans);
    return planned;
}

// The logic's nets, by name.
typedef struct {
    const Logic *logic;
    Names names;
    Indices numbers;
} NetIndex;

static NetIndex index_nets(const Logic *logic)
{
    NetIndex index = {logic};
    for (uint32_t i = 0; i < logic->nets.count; i++)
        if (names_include(&index.names, span_of(logic->nets.items[i].name)) == index.numbers.count)
            ARRAY_PUSH(index.numbers, i);
    return index;
}

static void index_free(NetIndex *index)
{
    names_free(&index->names);
    ARRAY_FREE(index->numbers);
}

// It takes the name. The result is NULL if there is no such net.
static const Net *find_net(const NetIndex *index, char *name)
{
    const size_t place = names_find(&index->names, name);
    free(name);
    return place < index->numbers.count ? &index->logic->nets.items[index->numbers.items[place]]
                                        : NULL;
}

// Returns false if a net is gone, as one is that depends on a wire with no driver.
static bool find_bits(const NetIndex *index, const BuiltMemory *memory, Literals *bits)
{
    const MemoryRecord *record = &memory->record;
    if (memory->holds_write) {
        const Net *held = find_net(index, memory_format(HELD_PREFIX "%s", record->name));
        for (size_t i = 0; held && i < held->bits.count; i++)
            ARRAY_PUSH(*bits, held->bits.items[i]);
        return held;
    }
    for (int64_t word = 0; word < record->packing.depth && record->storage == STORAGE_REGISTERS;
         word++) {
        const Net *net = find_net(
            index, memory_format("%s[%" PRId64 "]", record->name, record->packing.first + word));
        if (!net || net->bits.count != record->packing.width)
            return false;
        for (size_t i = net->bits.count; i--;)
            ARRAY_PUSH(*bits, net->bits.items[i]);
    }
    return true;
}

// A load changes any bit of a memory of registers, and the enables of a held write.
static Literals list_loaded(const BuiltMemories *memories, const Logic *logic)
{
    NetIndex index = index_nets(logic);
    Literals loaded = {0}, bits = {0};
    for (size_t i = 0; i < memories->count; i++) {
        const BuiltMemory *memory = &memories->items[i];
        bits.count = 0;
        find_bits(&index, memory, &bits);
        const size_t changed = memory->holds_write ? memory->record.packing.width : bits.count;
        for (size_t k = bits.count - MIN(changed, bits.count); k < bits.count; k++)
            ARRAY_PUSH(loaded, bits.items[k]);
    }
    ARRAY_FREE(bits);
    index_free(&index);
    return loaded;
}

// While the logic is swept, each such register stores an input of its own, and so is like no other.
// One that nothing writes is left to become a constant.
void built_memories_sweep(const BuiltMemories *memories, Logic *logic)
{
    const size_t inputs = logic->inputs.count;
    Literals loaded = list_loaded(memories, logic), cut = {0}; // pairs of a value and its next
    for (size_t i = 0; i < loaded.count; i++) {
        const Literal value = loaded.items[i];
        const LogicNode node = logic->nodes.items[literal_node(value)];
        const Literal next =
            node.kind == LOGIC_REGISTER ? logic->registers.items[node.number].next : value;
        const LogicNode stored = logic->nodes.items[literal_node(next)];
        if (next == value || (stored.kind == LOGIC_INPUT && stored.number >= inputs))
            continue;
        ARRAY_PUSH(cut, value);
        ARRAY_PUSH(cut, next);
        logic_set_next(logic, value, logic_add_input(logic, ""));
    }
    ARRAY_FREE(loaded);
    ARRAY_PUSH(logic->nets, (Net){.bits = cut});
    logic_sweep(logic);
    cut = take_net(logic, logic->nets.count - 1).bits;
    for (size_t i = 0; i < cut.count; i += 2)
        logic_set_next(logic, cut.items[i], cut.items[i + 1]);
    ARRAY_FREE(cut);
    bool *dropped = memory_zeroed(logic->inputs.count + 1, sizeof *dropped);
    memset(dropped + inputs, true, logic->inputs.count - inputs);
    logic_prune(logic, dropped);
    free(dropped);
}

static void built_memory_free(BuiltMemory *memory)
{
    memory_record_free(&memory->record);
    ARRAY_FREE(memory->bits);
}

void built_memories_collect(BuiltMemories *memories, Logic *logic)
{
    NetIndex index = index_nets(logic);
    size_t kept = 0;
    for (size_t i = 0; i < memories->count; i++) {
        BuiltMemory memory = memories->items[i];
        if (find_bits(&index, &memory, &memory.bits))
            memories->items[kept++] = memory;
        else
            built_memory_free(&memory);
    }
    memories->count = kept;
    index_free(&index);
    for (size_t i = logic->nets.count; i--;) {
        if (!span_starts(span_of(logic->nets.items[i].name), HELD_PREFIX))
            continue;
        Net held = take_net(logic, i);
        free(held.name);
        ARRAY_FREE(held.bits);
    }
}

void built_memories_free(BuiltMemories *memories)
{
    for (size_t i = 0; i < memories->count; i++)
        built_memory_free(&memories->items[i]);
    ARRAY_FREE(*memories);
}
