#include "synth/verilog/settler.h"

#include "logic/labels.h"
#include "logic/memories.h"
#include "os/clock.h"
#include "synth/solve/solve.h"

enum {
    MOST_PASSES = 16, // round the loops of gates
    SOLVER_SECONDS = 20,
};

static void set_image(const Settler *settler, Literal source, Literal literal)
{
    settler->images[literal_node(source)] = literal;
}

Literals settler_images(const Settler *settler, const Literals *literals)
{
    Literals images = {0};
    for (size_t i = 0; i < literals->count; i++)
        ARRAY_PUSH(images, settler_image(settler, literals->items[i]));
    return images;
}

// A bit of a word, after the writes up to `last`.
static Literal read_bit(Settler *settler, uint32_t memory, const Literal *address, uint32_t bit,
                        size_t last)
{
    Logic *logic = &settler->logic;
    while (last && settler->writes.items[last - 1].memory != memory)
        last = settler->writes.items[last - 1].before;
    if (!last)
        return word_bit(memories_read(logic, memory, address), bit);
    const Write *write = &settler->writes.items[last - 1];
    const Literal before = read_bit(settler, memory, address, bit, write->before);
    const Literal is_there = memories_match(logic, memory, address, write->write.address.items);
    return logic_choose(logic, logic_and(logic, is_there, write->write.enables.items[bit]),
                        write->write.data.items[bit], before);
}

static Literal copy_read(Settler *settler, uint32_t node)
{
    const Logic *source = &settler->design->top.logic;
    const MemoryRead *read = &source->reads.items[source->nodes.items[node].number];
    Literals address = settler_images(settler, &read->address);
    const Literal value = read_bit(settler, read->memory, address.items,
                                   node - literal_node(read->data), settler->seen_writes);
    ARRAY_FREE(address);
    return value;
}

static void copy_gates(Settler *settler)
{
    const Logic *source = &settler->design->top.logic;
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        const LogicNode *node = &source->nodes.items[i];
        if (node->kind < LOGIC_READ)
            continue;
        settler->images[i] = node_is_gate(node)
                                 ? logic_copy_gate(&settler->logic, node, settler->images)
                                 : copy_read(settler, i);
        labels_offer(&settler->logic, settler->images[i], labels_get(source, i));
    }
}

static void go_round_loops(Settler *settler, size_t passes, bool from_unknown)
{
    const Imported *design = settler->design;
    for (size_t i = 0; i < design->feedback.count; i++)
        set_image(settler, design->feedback.items[i].cut,
                  from_unknown ? settler_add_unknown(settler) : LITERAL_FALSE);
    for (; passes; passes--) {
        copy_gates(settler);
        for (size_t i = 0; i < design->feedback.count; i++)
            set_image(settler, design->feedback.items[i].cut,
                      settler_image(settler, design->feedback.items[i].value));
    }
}

static void set_sources(Settler *settler, const Literal *inputs, Literal level, const State *state)
{
    const Imported *design = settler->design;
    for (size_t i = 0; i < design->top.logic.inputs.count; i++)
        set_image(settler, design->top.logic.inputs.items[i], inputs ? inputs[i] : LITERAL_FALSE);
    if (settler->clock)
        set_image(settler, settler->clock, level);
    set_image(settler, design->global_clock, level);
    settler->seen_writes = state->writes;
    for (size_t i = 0; i < design->storage.count; i++)
        set_image(settler, design->storage.items[i].value, state->stored[i].value);
}

void settler_evaluate(Settler *settler, const Literal *inputs, Literal level, const State *state)
{
    set_sources(settler, inputs, level, state);
    go_round_loops(settler, settler->passes + 1, false);
}

bool settler_ask(const Settler *settler, Literal literal, bool *can_be_true, Error *error)
{
    const Solution solution =
        solve_literal(&settler->logic, literal, clock_seconds() + SOLVER_SECONDS);
    *can_be_true = solution.verdict != VERDICT_EQUAL;
    return solution.verdict != VERDICT_UNDECIDED ||
           fail_input(error, "it could not be shown that the design's loops settle: %s",
                      solution.reason.message);
}

// For each cut, whether its value after so many passes depends on where it started.
static Literals compare_starts(Settler *settler, size_t passes)
{
    const Feedback *feedback = settler->design->feedback.items;
    Literals differences = {0};
    go_round_loops(settler, passes, false);
    for (size_t i = 0; i < settler->design->feedback.count; i++)
        ARRAY_PUSH(differences, settler_image(settler, feedback[i].cut));
    go_round_loops(settler, passes, true);
    for (size_t i = 0; i < differences.count; i++)
        differences.items[i] = logic_xor(&settler->logic, differences.items[i],
                                         settler_image(settler, feedback[i].cut));
    return differences;
}

static bool refuse_loop(const Settler *settler, const Literals *differences)
{
    size_t culprit = 0;
    for (bool is_true = false; !is_true && culprit < differences->count; culprit++)
        if (!settler_ask(settler, differences->items[culprit], &is_true, settler->error))
            return false;
    return module_refuse(settler->design->module, NULL,
                         settler->design->feedback.items[culprit - 1].bit,
                         "%s is in a combinational loop, in which it depends on itself; put a "
                         "register in the loop",
                         settler->error);
}

// A loop of gates is false if no setting of its multiplexers closes it, as with a transceiver
// between two buses. After enough passes its values then do not depend on where they started.
bool settler_count_passes(Settler *settler, const State *state)
{
    const size_t most = MIN(settler->design->feedback.count, MOST_PASSES);
    set_sources(settler, settler->logic.inputs.items, settler_add_unknown(settler), state);
    bool is_known = true;
    for (bool depends = most; depends && is_known;) {
        Literals differences = compare_starts(settler, ++settler->passes);
        is_known = settler_ask(settler, logic_any(&settler->logic, &differences), &depends,
                               settler->error);
        if (is_known && depends &&
            (settler->passes == most || settler->logic.nodes.count > SETTLER_MOST_NODES))
            is_known = refuse_loop(settler, &differences);
        ARRAY_FREE(differences);
    }
    return is_known;
}
