// Equal registers are found by partition refinement, as van Eijk does. At first all are assumed to
// keep their first values. A class is then split wherever its members' next values differ, given
// the classes so far. What is left when nothing splits is true by induction.
#include "logic/sweep.h"

#include "logic/copy.h"
#include "logic/prune.h"

enum {
    MOST_WORK = 20 * 1000 * 1000 // nodes, in all rounds
};

// Two registers of a class differ only as their first values do. Class 0 never changes.
typedef struct {
    const Logic *logic;
    const bool *is_needed; // by node
    uint32_t *class_of;    // by register
} Sweeper;

// The copy has one register for each class, with no next value yet. What is read from a memory that
// it lacks may be anything.
static void copy_by_classes(const Sweeper *sweeper, const LogicCopy *copy)
{
    const Logic *logic = sweeper->logic;
    for (size_t i = 0; i < logic->inputs.count; i++)
        copy->images[literal_node(logic->inputs.items[i])] =
            logic_add_input(copy->to, logic->input_names.items[i]);

    // By class: whether its registers differ from their first values.
    Literal *changes = memory_zeroed(logic->registers.count + 1, sizeof *changes);
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Register *stored = &logic->registers.items[i];
        const uint32_t class = sweeper->class_of[i];
        if (class && !changes[class])
            changes[class] = logic_add_register(copy->to, stored->initial) ^ stored->initial;
        copy->images[literal_node(stored->value)] = changes[class] ^ stored->initial;
    }
    free(changes);
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (!sweeper->is_needed[i] || !(node_is_gate(node) || node->kind == LOGIC_READ))
            continue;
        if (node_is_gate(node) || copy->memories[logic->reads.items[node->number].memory])
            copy_node(copy, i);
        else
            copy->images[i] = logic_add_input(copy->to, "");
    }
}

// Returns how many classes there are now, beside class 0.
static size_t split_classes(const Sweeper *sweeper)
{
    Logic merged = logic_create();
    LogicCopy copy = copy_create(&merged, sweeper->logic);
    copy_by_classes(sweeper, &copy);
    Map classes = {0}; // an old class and a next value -> the new class
    for (size_t i = 0; i < sweeper->logic->registers.count; i++) {
        const Register *stored = &sweeper->logic->registers.items[i];
        const Literal change = copy_image(&copy, stored->next) ^ stored->initial;
        const uint64_t key = (uint64_t)sweeper->class_of[i] << 32 | change;
        if (!key || !sweeper->is_needed[literal_node(stored->value)])
            continue;
        if (!map_get(&classes, key))
            map_put(&classes, key, classes.count + 1);
        sweeper->class_of[i] = (uint32_t)map_get(&classes, key);
    }
    const size_t count = classes.count;
    map_free(&classes);
    copy_free(&copy);
    logic_free(&merged);
    return count;
}

static bool refine(const Sweeper *sweeper)
{
    for (size_t known = 0, work = 0; work < MOST_WORK; work += sweeper->logic->nodes.count) {
        const size_t count = split_classes(sweeper);
        if (count == known)
            return true;
        known = count;
    }
    return false;
}

static void merge_registers(Logic *logic)
{
    Literals roots = logic_roots(logic);
    bool *is_needed = logic_cone(logic, roots.items, roots.count);
    ARRAY_FREE(roots);
    const Register *registers = logic->registers.items;
    const Sweeper sweeper = {logic, is_needed,
                             memory_zeroed(logic->registers.count + 1, sizeof(uint32_t))};
    if (!refine(&sweeper))
        for (uint32_t i = 0; i < logic->registers.count; i++)
            sweeper.class_of[i] = is_needed[literal_node(registers[i].value)] ? i + 1 : 0;

    Logic merged = logic_create();
    merged.reduces = true;
    LogicCopy copy = copy_create(&merged, logic);
    copy_memories(&copy, is_needed);
    copy_by_classes(&sweeper, &copy);
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Literal value = copy_image(&copy, registers[i].value);
        if (sweeper.class_of[i] && !literal_is_inverted(value))
            logic_set_next(&merged, value, copy_image(&copy, registers[i].next));
    }
    copy_writes(&copy);
    logic_replace(logic, merged, copy.images);
    copy_free(&copy);
    free(is_needed);
    free(sweeper.class_of);
}

// Refinement is quicker on what is needed alone, and it leaves more that is not.
void logic_sweep(Logic *logic)
{
    logic_prune(logic, NULL);
    merge_registers(logic);
    logic_prune(logic, NULL);
}
