#include "synth/verilog/signals.h"

#include "circuit/bit_range.h"
#include "logic/labels.h"

#include <inttypes.h>

static bool is_asked_for(const char *name, const Strings *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (text_matches(patterns->items[i], name))
            return true;
    return false;
}

static void survey_cells(const json_t *module, Map *stored, Map *read)
{
    const char *name, *pin;
    json_t *cell, *bits;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        module_note_bits(stored, module_pin(cell, "Q"));
        json_object_foreach (json_object_get(cell, "connections"), pin, bits)
            if (module_pin_is_input(cell, pin))
                module_note_bits(read, bits);
    }
}

// A block may give a variable a value with `=` before each use, as it does a loop's counter. Yosys
// makes a register of that too, but nothing reads it, and it is no part of the design's state.
static bool is_temporary(const char *name, const json_t *wire, const Map *read,
                         const Names *scheduled)
{
    const bool is_scheduled = !scheduled || names_have(scheduled, module_variable(name));
    return !is_scheduled && !module_has_any_bit(wire, read);
}

static bool is_origin(const FlatModule *flat, const json_t *wire, const Map *named)
{
    enum {
        MOST_STEPS = 8
    };
    const json_t *bits = module_bits(wire);
    for (size_t i = 0; i < json_array_size(bits); i++) {
        const json_t *earlier = flat_buffered_bit(flat, json_array_get(bits, i));
        for (size_t step = 0; step < MOST_STEPS && json_is_integer(earlier) &&
                              !map_get(named, (uint64_t)json_integer_value(earlier));
             step++)
            earlier = flat_buffered_bit(flat, earlier);
        if (!earlier)
            return true;
    }
    return false;
}

void signals_mark(const FlatModule *flat, const Strings *patterns, const Names *scheduled)
{
    Map stored = {0}, read = {0}, named = module_list_named_bits(flat->module);
    survey_cells(flat->module, &stored, &read);
    const char *name;
    json_t *wire, *kept = json_array();
    json_object_foreach (json_object_get(flat->module, "ports"), name, wire)
        module_note_bits(&read, module_bits(wire));
    json_object_foreach (json_object_get(flat->module, "netnames"), name, wire) {
        if (!module_is_source_name(name))
            continue;
        if (is_origin(flat, wire, &named))
            module_mark(wire, MODULE_ORIGIN_MARK);
        if (is_asked_for(name, patterns) ||
            (module_has_any_bit(wire, &stored) && !is_temporary(name, wire, &read, scheduled)))
            module_mark(wire, MODULE_SIGNAL_MARK);
        if (!module_has_mark(wire, MODULE_SIGNAL_MARK))
            continue;
        module_mark(wire, "keep");
        json_array_extend(kept, module_bits(wire));
    }
    // `keep` holds only the name. It does not stop Yosys from sharing an adder with another wire.
    json_t *bits = json_deep_copy(kept);
    module_add_port(flat->module, MODULE_OWN_PREFIX "signals", "output", bits);
    json_decref(bits);
    json_decref(kept);
    map_free(&stored);
    map_free(&read);
    map_free(&named);
}

// A flattened wire remembers its path as words, of which all but the last name instances.
static Names list_instances(const json_t *module)
{
    Names instances = {0};
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        const char *path = module_attribute(wire, "hdlname"), *last = strrchr(path, ' ');
        if (!last)
            continue;
        char *instance = span_copy((Span){path, (size_t)(last - path)});
        for (char *blank = instance; (blank = strchr(blank, ' '));)
            *blank = '.';
        names_include(&instances, span_of(instance));
        free(instance);
    }
    return instances;
}

static char *find_instance(const char *name, const Names *instances)
{
    char *path = text_copy(name);
    do {
        char *dot = strrchr(path, '.');
        *(dot ? dot : path) = '\0';
    } while (*path && names_find(instances, path) == NAME_MISSING);
    return path;
}

static void label_bits(Imported *design, const char *name, const json_t *wire,
                       const Names *instances)
{
    Logic *logic = &design->top.logic;
    const json_t *bits = module_bits(wire);
    for (size_t i = 0; i < json_array_size(bits); i++) {
        Literal literal;
        imported_literal(design, json_array_get(bits, i), &literal);
        if (!literal_node(literal) || labels_get(logic, literal_node(literal)))
            continue;
        char *signal = memory_format(json_array_size(bits) > 1 ? "%s[%" PRId64 "]" : "%s", name,
                                     module_bit_index(wire, i));
        labels_offer(logic, literal,
                     labels_add(logic, (Label){find_instance(name, instances), signal}));
    }
}

static bool is_stored(const Imported *design, const json_t *wire)
{
    const json_t *bits = module_bits(wire);
    for (size_t i = 0; i < json_array_size(bits); i++) {
        Literal literal;
        imported_literal(design, json_array_get(bits, i), &literal);
        if (literal_is_inverted(literal) ||
            design->top.logic.nodes.items[literal_node(literal)].kind != LOGIC_REGISTER)
            return false;
    }
    return true;
}

// A wire with a bit that nothing drives is left out.
static void add_net(Imported *design, const char *name, const json_t *wire)
{
    const json_t *bits = module_bits(wire);
    Net net = {.left = (int32_t)module_bit_index(wire, json_array_size(bits) - 1),
               .right = (int32_t)module_bit_index(wire, 0)};
    Literal literal;
    for (size_t i = json_array_size(bits);
         i-- && imported_literal(design, json_array_get(bits, i), &literal);)
        ARRAY_PUSH(net.bits, literal);
    if (!net.bits.count || bit_range_width(net.left, net.right) != net.bits.count) {
        ARRAY_FREE(net.bits);
        return;
    }
    net.name = text_copy(name);
    ARRAY_PUSH(design->top.logic.nets, net);
}

// A node with several names takes an input's, or else a kept one.
void signals_import(Imported *design, bool is_marked, const Strings *patterns)
{
    json_t *wires = json_object_get(design->module, "netnames"), *wire;
    Names instances = list_instances(design->module);
    const char *name;
    json_object_foreach (json_object_get(design->module, "ports"), name, wire)
        if (module_port_is(wire, "input") && module_is_source_name(name))
            label_bits(design, name, wire, &instances);
    json_object_foreach (wires, name, wire) {
        const bool is_kept = is_marked ? module_has_mark(wire, MODULE_SIGNAL_MARK)
                                       : is_stored(design, wire) || is_asked_for(name, patterns);
        if (!is_kept || !module_is_source_name(name) || !text_is_one_line(name))
            continue;
        add_net(design, name, wire);
        if (!is_marked || module_has_mark(wire, MODULE_ORIGIN_MARK))
            label_bits(design, name, wire, &instances);
    }
    json_object_foreach (wires, name, wire)
        if (module_is_source_name(name) && text_is_one_line(name) &&
            (!is_marked || module_has_mark(wire, MODULE_ORIGIN_MARK)))
            label_bits(design, name, wire, &instances);
    Logic *logic = &design->top.logic;
    for (size_t i = 0; i < logic->memories.count; i++) {
        LogicMemory *memory = &logic->memories.items[i];
        if (memory->name)
            memory->label = labels_add(
                logic, (Label){find_instance(memory->name, &instances), text_copy(memory->name)});
    }
    names_free(&instances);
}

static bool check_pattern(const Logic *logic, const json_t *module, const char *pattern,
                          Error *error)
{
    for (size_t i = 0; i < logic->nets.count; i++)
        if (text_matches(pattern, logic->nets.items[i].name))
            return true;
    Suggestion suggestion = {.word = pattern};
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        if (!module_is_source_name(name))
            continue;
        if (text_matches(pattern, name))
            return fail_input(error,
                              "%s--signal: '%s' cannot be kept, since it depends on a wire with no "
                              "driver or with several, or on another clock",
                              module_locate(wire).text, name);
        suggestion_consider(&suggestion, name);
    }
    return fail_input(error, "--signal: there is no wire '%s'%s", pattern, suggestion.hint);
}

bool signals_check(const Logic *logic, const json_t *module, const Strings *patterns, Error *error)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!check_pattern(logic, module, patterns->items[i], error))
            return false;
    return true;
}
