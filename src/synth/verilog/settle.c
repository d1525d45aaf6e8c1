#include "synth/verilog/settle.h"

#include "logic/labels.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "synth/verilog/settler.h"

#define UNSEEN UINT32_MAX

enum {
    MOST_DELTA_CYCLES = 256
};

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
                   {settler_images(settler, &port->write.address),
                    settler_images(settler, &port->write.data),
                    settler_images(settler, &port->write.enables)}};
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
    const Literal load = settler_image(settler, storage->load),
                  loaded = settler_image(settler, storage->loaded);
    if (!rise && (defers_loads || (load == stored->load && loaded == stored->loaded)))
        return stored->value;
    stored->load = load;
    stored->loaded = loaded;
    const Literal next = logic_choose(
        logic, load, loaded,
        logic_choose(logic, rise, settler_image(settler, storage->data), stored->value));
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
        const Literal level = settler_image(settler, design->edges.items[i]);
        rises[i] = logic_and(&settler->logic, level, literal_not(state->edges[i]));
        state->edges[i] = level;
    }
    delta->writes = state->writes;
    delta->may_write = LITERAL_FALSE;
    delta->changing = NULL;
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
        settler_evaluate(settler, inputs, level, state);
        find_changes(settler, state, defers_loads, &delta);
        const Storage *changing = delta.changing;
        changes = changing;
        // A formula that feeds on itself may go on growing after its value has settled.
        if (changing && round)
            is_sound = settler_ask(
                settler,
                logic_or(&settler->logic, delta.may_write, any_change(settler, state, next)),
                &changes, error);
        if (changing && changes && is_sound &&
            (round == most || settler->logic.nodes.count > SETTLER_MOST_NODES))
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

// Of a block's several edges, the first is taken to be its clock, and the others its resets.
static bool *find_resets(const Imported *design)
{
    bool *is_reset = memory_zeroed(design->edges.count + 1, sizeof *is_reset);
    for (size_t i = 0; i < design->storage.count; i++) {
        const Indices *own = &design->storage.items[i].edges;
        for (size_t k = 1; k < own->count; k++)
            is_reset[own->items[k]] |= literal_node(design->edges.items[own->items[k]]) !=
                                       literal_node(design->edges.items[own->items[0]]);
    }
    return is_reset;
}

// An edge's level at the end of the last cycle follows from the storage, unless inputs have a part
// in it. Then it needs a register of its own, which is returned; the others are false. A reset gets
// one too, so that it has an edge if it is on from the start.
static Literal *add_edge_registers(Settler *settler, const State *state)
{
    const Literals *edges = &settler->design->edges;
    Literal *registers = memory_zeroed(edges->count + 1, sizeof *registers);
    settler_evaluate(settler, NULL, LITERAL_FALSE, state);
    for (size_t i = 0; i < edges->count; i++)
        state->edges[i] = settler_image(settler, edges->items[i]);
    settler_evaluate(settler, settler->logic.inputs.items, LITERAL_FALSE, state);
    bool *is_reset = find_resets(settler->design);
    for (size_t i = 0; i < edges->count; i++)
        if (state->edges[i] != settler_image(settler, edges->items[i]) ||
            (is_reset[i] && literal_node(state->edges[i])))
            state->edges[i] = registers[i] = logic_add_register(&settler->logic, false);
    free(is_reset);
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
    ARRAY_RESERVE(values, design->storage.count + 1);
    for (size_t i = 0; i < settler->logic.inputs.count; i++)
        ARRAY_PUSH(inputs, settler_add_unknown(settler));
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
        settler_ask(settler, any_change(settler, &next[0], values.items), &differ, &ignored);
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
    const bool settled =
        settler_count_passes(&settler, &state) && run_cycle(&settler, &state, &read);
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
