#include "synth/verilog/settle.h"

#include "logic/labels.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "os/clock.h"
#include "synth/solve/solve.h"

#define UNSEEN UINT32_MAX

enum {
    MOST_PASSES = 16, // round the loops of gates
    MOST_DELTA_CYCLES = 256,
    MOST_NODES = 4 * 1000 * 1000,
    SOLVER_SECONDS = 20,
};

typedef struct {
    Literal value;
    Literal load, loaded; // that it last acted on
} Stored;

typedef struct {
    Stored *stored; // by storage
    Literal *edges; // the level of each, when it was last looked at
    size_t writes;  // the last of this cycle, 1-based in the list of all; or 0
} State;

typedef struct {
    size_t before; // as in a State
    uint32_t memory;
    MemoryWrite write;
} Write;

typedef struct {
    const Imported *design;
    Literal clock;
    Logic logic;
    Literal *images; // by node of the design, from the latest evaluation
    ARRAY(Write) writes;
    size_t seen_writes; // by the evaluation, as in a State
    size_t passes;      // that it takes for what was cut from the loops to be right
    Error *error;
} Settler;

static Literal image(const Settler *settler, Literal literal)
{
    return literal_image(settler->images, literal);
}

static void set_image(const Settler *settler, Literal source, Literal literal)
{
    settler->images[literal_node(source)] = literal;
}

// A value about which nothing is known. Pruning takes it away again.
static Literal add_unknown(Settler *settler)
{
    return logic_add_register(&settler->logic, false);
}

static Literals images_of(const Settler *settler, const Literals *literals)
{
    Literals images = {0};
    for (size_t i = 0; i < literals->count; i++)
        ARRAY_PUSH(images, image(settler, literals->items[i]));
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
    Literals address = images_of(settler, &read->address);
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
                  from_unknown ? add_unknown(settler) : LITERAL_FALSE);
    for (; passes; passes--) {
        copy_gates(settler);
        for (size_t i = 0; i < design->feedback.count; i++)
            set_image(settler, design->feedback.items[i].cut,
                      image(settler, design->feedback.items[i].value));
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

// With no `inputs`, all are 0.
static void evaluate(Settler *settler, const Literal *inputs, Literal level, const State *state)
{
    set_sources(settler, inputs, level, state);
    go_round_loops(settler, settler->passes + 1, false);
}

// It fails if the solver cannot tell.
static bool ask(const Settler *settler, Literal literal, bool *can_be_true, Error *error)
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
        ARRAY_PUSH(differences, image(settler, feedback[i].cut));
    go_round_loops(settler, passes, true);
    for (size_t i = 0; i < differences.count; i++)
        differences.items[i] =
            logic_xor(&settler->logic, differences.items[i], image(settler, feedback[i].cut));
    return differences;
}

static Literal any_of(Logic *logic, const Literals *literals)
{
    Literal any = LITERAL_FALSE;
    for (size_t i = 0; i < literals->count; i++)
        any = logic_or(logic, any, literals->items[i]);
    return any;
}

static bool refuse_loop(const Settler *settler, const Literals *differences)
{
    size_t culprit = 0;
    for (bool is_true = false; !is_true && culprit < differences->count; culprit++)
        if (!ask(settler, differences->items[culprit], &is_true, settler->error))
            return false;
    return module_refuse(settler->design->module, NULL,
                         settler->design->feedback.items[culprit - 1].bit,
                         "%s is in a combinational loop, in which it depends on itself; put a "
                         "register in the loop",
                         settler->error);
}

// A loop of gates is false if no setting of its multiplexers closes it, as with a transceiver
// between two buses. After enough passes its values then do not depend on where they started.
static bool count_passes(Settler *settler, const State *state)
{
    const size_t most = MIN(settler->design->feedback.count, MOST_PASSES);
    set_sources(settler, settler->logic.inputs.items, add_unknown(settler), state);
    bool is_known = true;
    for (bool depends = most; depends && is_known;) {
        Literals differences = compare_starts(settler, ++settler->passes);
        is_known = ask(settler, any_of(&settler->logic, &differences), &depends, settler->error);
        if (is_known && depends &&
            (settler->passes == most || settler->logic.nodes.count > MOST_NODES))
            is_known = refuse_loop(settler, &differences);
        ARRAY_FREE(differences);
    }
    return is_known;
}

static bool is_same_write(const Write *a, const Write *b)
{
    Literals lists[2] = {0};
    memory_write_list(&a->write, &lists[0]);
    memory_write_list(&b->write, &lists[1]);
    bool is_same = a->before == b->before && a->memory == b->memory;
    for (size_t i = 0; i < MIN(lists[0].count, lists[1].count); i++)
        is_same &= lists[0].items[i] == lists[1].items[i];
    ARRAY_FREE(lists[0]);
    ARRAY_FREE(lists[1]);
    return is_same;
}

// Like histories of writes get the same number, so that states can be compared.
static size_t add_write(Settler *settler, const Storage *port, Literal rise, size_t before)
{
    Write write = {before,
                   port->memory,
                   {images_of(settler, &port->write.address), images_of(settler, &port->write.data),
                    images_of(settler, &port->write.enables)}};
    Literals *enables = &write.write.enables;
    for (size_t i = 0; i < enables->count; i++)
        enables->items[i] = logic_and(&settler->logic, rise, enables->items[i]);
    for (size_t i = 0; i < settler->writes.count; i++) {
        if (is_same_write(&settler->writes.items[i], &write)) {
            memory_write_free(&write.write);
            return i + 1;
        }
    }
    ARRAY_PUSH(settler->writes, write);
    return settler->writes.count;
}

// What the storage takes in this delta cycle, where `rise` is whether it sees an edge.
static Literal find_next(Settler *settler, const Storage *storage, Stored *stored, Literal rise,
                         bool defers_loads)
{
    Logic *logic = &settler->logic;
    const Literal load = image(settler, storage->load), loaded = image(settler, storage->loaded);
    if (!rise && (defers_loads || (load == stored->load && loaded == stored->loaded)))
        return stored->value;
    stored->load = load;
    stored->loaded = loaded;
    const Literal next =
        logic_choose(logic, load, loaded,
                     logic_choose(logic, rise, image(settler, storage->data), stored->value));
    labels_offer(logic, next,
                 labels_get(&settler->design->top.logic, literal_node(storage->value)));
    return next;
}

// What one delta cycle does.
typedef struct {
    Literal *next; // by storage
    size_t writes; // as in a State
    Literal may_write;
    const Storage *changing; // one that may change, or NULL. An open one is where a loop will be
} Delta;

static void find_changes(Settler *settler, const State *state, bool defers_loads, Delta *delta)
{
    const Imported *design = settler->design;
    Literal *rises = memory_zeroed(design->edges.count + 1, sizeof *rises);
    for (size_t i = 0; i < design->edges.count; i++) {
        const Literal level = image(settler, design->edges.items[i]);
        rises[i] = logic_and(&settler->logic, level, literal_not(state->edges[i]));
        state->edges[i] = level;
    }
    *delta = (Delta){delta->next, state->writes};
    for (size_t i = 0; i < design->storage.count; i++) {
        const Storage *storage = &design->storage.items[i];
        Literal rise = LITERAL_FALSE;
        for (size_t k = 0; k < storage->edges.count; k++)
            rise = logic_or(&settler->logic, rise, rises[storage->edges.items[k]]);
        delta->next[i] = find_next(settler, storage, &state->stored[i], rise, defers_loads);
        const bool writes = rise && storage->write.data.count;
        if (writes) {
            delta->writes = add_write(settler, storage, rise, delta->writes);
            delta->may_write = logic_or(&settler->logic, delta->may_write, rise);
        }
        if ((writes || delta->next[i] != state->stored[i].value) &&
            (!delta->changing || (storage->load && !delta->changing->load)))
            delta->changing = storage;
    }
    free(rises);
}

static Literal any_change(Settler *settler, const State *state, const Literal *next)
{
    Literal any = LITERAL_FALSE;
    for (size_t i = 0; i < settler->design->storage.count; i++)
        any = logic_or(&settler->logic, any,
                       logic_xor(&settler->logic, state->stored[i].value, next[i]));
    return any;
}

// Afterwards the images are those of the settled design.
static bool settle(Settler *settler, const Literal *inputs, Literal level, State *state,
                   bool defers_loads, Error *error)
{
    const Imported *design = settler->design;
    const size_t most = MIN(2 * design->storage.count + 2, MOST_DELTA_CYCLES);
    Literal *next = memory_zeroed(design->storage.count + 1, sizeof *next);
    Delta delta = {next};
    bool is_sound = true, changes = true;
    for (size_t round = 0; changes && is_sound; round++) {
        evaluate(settler, inputs, level, state);
        find_changes(settler, state, defers_loads, &delta);
        const Storage *changing = delta.changing;
        changes = changing;
        // A formula that feeds on itself may go on growing after its value has settled.
        if (changing && round)
            is_sound =
                ask(settler,
                    logic_or(&settler->logic, delta.may_write, any_change(settler, state, next)),
                    &changes, error);
        if (changing && changes && is_sound &&
            (round == most || settler->logic.nodes.count > MOST_NODES))
            is_sound = module_refuse(design->module, changing->cell, changing->bit,
                                     "%s is in a loop that need not settle, through an open "
                                     "latch, a reset or a clock; put a register in the loop",
                                     error);
        for (size_t i = 0; i < design->storage.count && changes; i++)
            state->stored[i].value = next[i];
        state->writes = changes ? delta.writes : state->writes;
    }
    free(next);
    return is_sound;
}

static State copy_state(const Imported *design, const State *state)
{
    return (State){memory_copy(state->stored, design->storage.count + 1, sizeof(Stored)),
                   memory_copy(state->edges, design->edges.count + 1, sizeof(Literal)),
                   state->writes};
}

static void free_state(const State *state)
{
    free(state->stored);
    free(state->edges);
}

// An edge's level at the end of the last cycle follows from the storage, unless inputs have a part
// in it. Then it needs a register of its own, which is returned; the others are false.
static Literal *add_edge_registers(Settler *settler, const State *state)
{
    const Literals *edges = &settler->design->edges;
    Literal *registers = memory_zeroed(edges->count + 1, sizeof *registers);
    evaluate(settler, NULL, LITERAL_FALSE, state);
    for (size_t i = 0; i < edges->count; i++)
        state->edges[i] = image(settler, edges->items[i]);
    evaluate(settler, settler->logic.inputs.items, LITERAL_FALSE, state);
    for (size_t i = 0; i < edges->count; i++)
        if (state->edges[i] != image(settler, edges->items[i]))
            state->edges[i] = registers[i] = logic_add_register(&settler->logic, false);
    return registers;
}

static void forget_loads(const Imported *design, const State *state)
{
    for (size_t i = 0; i < design->storage.count; i++)
        state->stored[i].load = UNSEEN;
}

static bool tick(Settler *settler, State *state, bool defers_loads, Error *error)
{
    const Literal *inputs = settler->logic.inputs.items;
    return settle(settler, inputs, LITERAL_TRUE, state, defers_loads, error) &&
           settle(settler, inputs, LITERAL_FALSE, state, defers_loads, error);
}

// Whether two states at the end of a cycle come to the same once any next inputs have settled.
static bool lead_to_the_same(Settler *settler, const State ends[2])
{
    const Imported *design = settler->design;
    Literals inputs = {0}, values = {0};
    for (size_t i = 0; i < settler->logic.inputs.count; i++)
        ARRAY_PUSH(inputs, add_unknown(settler));
    State next[2];
    Error ignored;
    bool differ = false;
    for (size_t side = 0; side < 2; side++) {
        next[side] = copy_state(design, &ends[side]);
        forget_loads(design, &next[side]);
        differ |= !settle(settler, inputs.items, LITERAL_FALSE, &next[side], false, &ignored);
    }
    for (size_t i = 0; i < design->storage.count; i++)
        ARRAY_PUSH(values, next[1].stored[i].value);
    differ |= next[0].writes != next[1].writes;
    if (!differ)
        ask(settler, any_change(settler, &next[0], values.items), &differ, &ignored);
    free_state(&next[0]);
    free_state(&next[1]);
    ARRAY_FREE(inputs);
    ARRAY_FREE(values);
    return !differ;
}

// A reset that comes on with the clock's edge, or a latch that opens as the clock falls, is mostly
// still on when the next cycle begins, and acts there. If that always comes to the same, its logic
// is not needed a second time.
static bool finish_cycle(Settler *settler, State *state)
{
    const Imported *design = settler->design;
    bool has_loads = false;
    for (size_t i = 0; i < design->storage.count; i++)
        has_loads |= design->storage.items[i].load != LITERAL_FALSE;
    State ends[] = {*state, copy_state(design, state)};
    const bool finished = tick(settler, &ends[0], false, settler->error);
    const bool defers = finished && has_loads && tick(settler, &ends[1], true, &(Error){0}) &&
                        lead_to_the_same(settler, ends);
    *state = ends[defers];
    free_state(&ends[!defers]);
    return finished;
}

static void commit_writes(Settler *settler, size_t last)
{
    if (!last)
        return;
    Write *write = &settler->writes.items[last - 1];
    commit_writes(settler, write->before);
    memories_write(&settler->logic, write->memory, write->write);
    write->write = (MemoryWrite){0};
}

// Sets `*read` to the images at the moment when the outputs are read.
static bool run_cycle(Settler *settler, State *state, Literal **read)
{
    const Imported *design = settler->design;
    const State first = copy_state(design, state);
    Literal *edge_registers = add_edge_registers(settler, state);
    bool ran =
        settle(settler, settler->logic.inputs.items, LITERAL_FALSE, state, false, settler->error);
    *read = memory_copy(settler->images, design->top.logic.nodes.count, sizeof(Literal));
    ran = ran && finish_cycle(settler, state);
    for (size_t i = 0; i < design->storage.count; i++)
        logic_set_next(&settler->logic, first.stored[i].value, state->stored[i].value);
    for (size_t i = 0; i < design->edges.count; i++)
        if (edge_registers[i])
            logic_set_next(&settler->logic, edge_registers[i], state->edges[i]);
    commit_writes(settler, state->writes);
    free(edge_registers);
    free_state(&first);
    return ran;
}

static State add_sources(Settler *settler)
{
    const Imported *design = settler->design;
    const Logic *source = &design->top.logic;
    for (size_t i = 0; i < source->inputs.count; i++)
        labels_offer(&settler->logic,
                     logic_add_input(&settler->logic, source->input_names.items[i]),
                     labels_get(source, literal_node(source->inputs.items[i])));
    for (size_t i = 0; i < source->memories.count; i++)
        memories_add(&settler->logic, &source->memories.items[i]);
    const State state = {memory_zeroed(design->storage.count + 1, sizeof(Stored)),
                         memory_zeroed(design->edges.count + 1, sizeof(Literal))};
    for (size_t i = 0; i < design->storage.count; i++) {
        const uint32_t node = literal_node(design->storage.items[i].value);
        const bool initial = source->registers.items[source->nodes.items[node].number].initial;
        state.stored[i] = (Stored){logic_add_register(&settler->logic, initial), UNSEEN};
        labels_offer(&settler->logic, state.stored[i].value, labels_get(source, node));
    }
    return state;
}

bool settle_design(Imported *design, Literal clock, Error *error)
{
    Logic *logic = &design->top.logic;
    Settler settler = {design, clock, logic_create(),
                       memory_zeroed(logic->nodes.count, sizeof(Literal)), .error = error};
    State state = add_sources(&settler);
    Literal *read = NULL;
    const bool settled = count_passes(&settler, &state) && run_cycle(&settler, &state, &read);
    if (settled)
        logic_replace(logic, settler.logic, read);
    else
        logic_free(&settler.logic);
    for (size_t i = 0; i < settler.writes.count; i++)
        memory_write_free(&settler.writes.items[i].write);
    ARRAY_FREE(settler.writes);
    free(read);
    free_state(&state);
    free(settler.images);
    return settled;
}
