// An input that clocks a flip-flop directly is the clock. Where there is none, the clock passes
// through gates with other inputs, as in `clk & enable`, or is one of several edges, and only its
// name can tell it from them. Only what an output depends on counts.
#include "synth/verilog/clock.h"

#include <fnmatch.h>

typedef struct {
    const Imported *design;
    const Logic *logic;
    bool *is_live, *is_data; // by node
    Error *error;
    bool counts_all; // the storage that no output depends on too
} Finder;

static void push_edges(const Imported *design, const Storage *storage, Literals *list)
{
    for (size_t i = 0; i < storage->edges.count; i++)
        ARRAY_PUSH(*list, design->edges.items[storage->edges.items[i]]);
}

static bool *find_live_nodes(const Imported *design)
{
    const Logic *logic = &design->top.logic;
    Literals *reads = memory_zeroed(logic->nodes.count, sizeof *reads); // by node
    for (size_t i = 0; i < design->storage.count; i++) {
        const Storage *storage = &design->storage.items[i];
        Literals *list = &reads[literal_node(storage->value)];
        ARRAY_PUSH(*list, storage->data);
        ARRAY_PUSH(*list, storage->load);
        ARRAY_PUSH(*list, storage->loaded);
        push_edges(design, storage, list);
        memory_write_list(&storage->write, list);
        for (size_t k = 0; k < logic->reads.count; k++)
            for (size_t bit = 0;
                 bit < storage->write.data.count && logic->reads.items[k].memory == storage->memory;
                 bit++)
                ARRAY_PUSH(reads[literal_node(logic->reads.items[k].data) + bit], storage->value);
    }
    for (size_t i = 0; i < design->feedback.count; i++)
        ARRAY_PUSH(reads[literal_node(design->feedback.items[i].cut)],
                   design->feedback.items[i].value);

    bool *is_live = logic_cone_with(logic, &logic->outputs, reads);
    for (size_t i = 0; i < logic->nodes.count; i++)
        ARRAY_FREE(reads[i]);
    free(reads);
    return is_live;
}

static bool *find_data_nodes(const Imported *design)
{
    Literals data = {0};
    for (size_t i = 0; i < design->storage.count; i++)
        ARRAY_PUSH(data, design->storage.items[i].data);
    bool *is_data = logic_fan_in(&design->top.logic, data.items, data.count);
    ARRAY_FREE(data);
    return is_data;
}

static bool is_port(const Finder *finder, Literal literal)
{
    const LogicNode *node = &finder->logic->nodes.items[literal_node(literal)];
    return node->kind == LOGIC_INPUT &&
           !module_is_own_name(finder->logic->input_names.items[node->number]);
}

static const char *name_of(const Finder *finder, Literal input)
{
    return finder->logic->input_names.items[finder->logic->nodes.items[literal_node(input)].number];
}

static bool is_live(const Finder *finder, const Storage *storage)
{
    return finder->counts_all || finder->is_live[literal_node(storage->value)];
}

static bool refuse_several(const Finder *finder, const Storage *storage, Literal first,
                           Literal second)
{
    return fail_input(finder->error,
                      "%sthere are several clock inputs, '%s' and '%s'; a circuit has one, so "
                      "make the other an enable",
                      module_locate(storage->cell).text, name_of(finder, first),
                      name_of(finder, second));
}

static bool find_direct(const Finder *finder, Literal *clock)
{
    const Imported *design = finder->design;
    for (size_t i = 0; i < design->storage.count; i++) {
        const Storage *storage = &design->storage.items[i];
        if (storage->edges.count != 1 || !is_live(finder, storage))
            continue;
        const Literal input = design->edges.items[storage->edges.items[0]] & ~1U;
        if (input == *clock || !is_port(finder, input))
            continue;
        if (*clock)
            return refuse_several(finder, storage, *clock, input);
        *clock = input;
    }
    return true;
}

// From 0, for a name that is nothing like a clock's.
static size_t rate_name(const char *name)
{
    static const struct {
        const char *pattern;
        size_t rating;
    } names[] = {{"@(clk|clock)", 4},
                 {"*@(clk|clock)?(_i|_in)", 3},
                 {"*@(clk|clock)?(_)@(en|gat|inh|sel|stop|halt)*", 0},
                 {"*@(clk|clock)*", 1}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fnmatch(names[i].pattern, name, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            return names[i].rating;
    return 0;
}

// The input with the likeliest name among those that `controls` are made from, and any rival. Of
// two with like names, one that is also data is less likely, as a reset is.
static void rate_inputs(const Finder *finder, const Literals *controls, Literal best[2])
{
    bool *is_read = logic_fan_in(finder->logic, controls->items, controls->count);
    best[0] = best[1] = LITERAL_FALSE;
    for (size_t i = 0, highest = 0; i < finder->logic->inputs.count; i++) {
        const Literal input = finder->logic->inputs.items[i];
        if (!is_read[literal_node(input)] || !is_port(finder, input))
            continue;
        const size_t rating =
            1 + 2 * rate_name(name_of(finder, input)) + !finder->is_data[literal_node(input)];
        if (rating == highest)
            best[1] = input;
        if (rating > highest) {
            best[0] = input;
            best[1] = LITERAL_FALSE;
            highest = rating;
        }
    }
    free(is_read);
}

// The enable of a latch is data, unless it is named as a clock is.
static bool find_gated(const Finder *finder, Literal *clock)
{
    const Imported *design = finder->design;
    Literals edges = {0}, loads = {0};
    const Storage *example = NULL;
    for (size_t i = 0; i < design->storage.count; i++) {
        const Storage *storage = &design->storage.items[i];
        if (!is_live(finder, storage))
            continue;
        push_edges(design, storage, &edges);
        ARRAY_PUSH(loads, storage->load);
        example = storage->edges.count || !example ? storage : example;
    }
    Literal best[2];
    rate_inputs(finder, &edges, best);
    if (!best[0]) {
        rate_inputs(finder, &loads, best);
        if (best[0] && rate_name(name_of(finder, best[0])) < 2)
            best[0] = best[1] = LITERAL_FALSE;
    }
    ARRAY_FREE(edges);
    ARRAY_FREE(loads);
    *clock = best[0];
    if (!example || !best[1])
        return true;
    return fail_input(finder->error,
                      "%sthe clock is made from several inputs, '%s' and '%s'; call the one that "
                      "ticks 'clk', and the others will be read once a cycle",
                      module_locate(example->cell).text, name_of(finder, best[0]),
                      name_of(finder, best[1]));
}

// An input that `edge` is made from, if it is made from nothing but inputs other than the clock.
static Literal find_other_clock(const Finder *finder, Literal edge, Literal clock)
{
    bool *is_read = logic_fan_in(finder->logic, &edge, 1);
    bool is_own = is_read[literal_node(clock)];
    for (size_t i = 0; i < finder->logic->registers.count; i++)
        is_own |= is_read[literal_node(finder->logic->registers.items[i].value)];
    free(is_read);
    Literal best[2] = {0};
    if (!is_own)
        rate_inputs(finder, &(Literals){&edge, 1}, best);
    return best[0];
}

static bool check_gated(const Finder *finder, Literal clock)
{
    const Imported *design = finder->design;
    bool *is_checked = memory_zeroed(design->edges.count + 1, sizeof *is_checked);
    bool is_alone = true;
    for (size_t i = 0; i < design->storage.count && is_alone; i++) {
        const Storage *storage = &design->storage.items[i];
        if (storage->edges.count != 1 || !is_live(finder, storage) ||
            is_checked[storage->edges.items[0]])
            continue;
        is_checked[storage->edges.items[0]] = true;
        const Literal other =
            find_other_clock(finder, design->edges.items[storage->edges.items[0]], clock);
        is_alone = !other || refuse_several(finder, storage, clock, other);
    }
    free(is_checked);
    return is_alone;
}

static bool find(const Finder *finder, Literal *clock)
{
    *clock = LITERAL_FALSE;
    return find_direct(finder, clock) && (*clock || find_gated(finder, clock)) &&
           (!*clock || check_gated(finder, *clock));
}

// Registers that only signals show have a clock too, if it is nothing else.
static Literal find_spare(Finder finder)
{
    finder.counts_all = true;
    finder.error = &(Error){0};
    Literal clock;
    return find(&finder, &clock) && !finder.is_live[literal_node(clock)] ? clock : LITERAL_FALSE;
}

bool clock_find(const Imported *design, Literal *clock, Error *error)
{
    const Finder finder = {design, &design->top.logic, find_live_nodes(design),
                           find_data_nodes(design), error};
    const bool found = find(&finder, clock);
    if (found && !*clock)
        *clock = find_spare(finder);
    free(finder.is_live);
    free(finder.is_data);
    return found;
}
