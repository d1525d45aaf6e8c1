#include "synth/verilog/module.h"

#include "base/names.h"

#include <inttypes.h>

json_t *module_parse_json(const char *name, Span text, Error *error)
{
    text = lines_of(text).rest;
    json_error_t problem;
    json_t *design = json_loadb(text.size ? text.at : "", text.size, 0, &problem);
    if (json_is_object(json_object_get(design, "modules")))
        return design;
    if (design)
        error_set(error, ERROR_INPUT, "%s: this JSON has no \"modules\", so is not from Yosys",
                  name);
    else
        error_set(error, ERROR_INPUT, "%s:%d:%d: %s", name, problem.line, problem.column,
                  problem.text);
    json_decref(design);
    return NULL;
}

static bool has_flag(const json_t *module, const char *name)
{
    const json_t *value = json_object_get(json_object_get(module, "attributes"), name);
    return json_integer_value(value) || strchr(module_attribute(module, name), '1');
}

static void list_used(json_t *modules, Names *used)
{
    const char *name, *cell_name;
    json_t *module, *cell;
    json_object_foreach (modules, name, module) {
        json_object_foreach (json_object_get(module, "cells"), cell_name, cell) {
            const char *type = module_text(cell, "type");
            if (strcmp(type, name) != 0)
                names_include(used, span_of(type));
        }
    }
}

static const char *find_root(json_t *modules, Error *error)
{
    Names used = {0};
    list_used(modules, &used);
    error_set(error, ERROR_INPUT, "several modules could be the top; choose one with --top:");
    const char *name, *root = NULL;
    json_t *module;
    size_t roots = 0;
    json_object_foreach (modules, name, module) {
        if (names_find(&used, name) != NAME_MISSING || has_flag(module, "blackbox"))
            continue;
        root = name;
        roots++;
        error_append(error, " %s", name);
    }
    names_free(&used);
    if (!roots)
        error_set(error, ERROR_INPUT, "there is no module to build");
    return roots == 1 ? root : NULL;
}

const char *module_find_top(const json_t *design, const char *wanted, Error *error)
{
    json_t *modules = json_object_get(design, "modules"), *module;
    Suggestion suggestion = {.word = wanted};
    const char *name;
    json_object_foreach (modules, name, module) {
        if (wanted ? strcmp(name, wanted) == 0 : has_flag(module, "top"))
            return name;
        if (wanted)
            suggestion_consider(&suggestion, name);
    }
    if (!wanted)
        return find_root(modules, error);
    error_set(error, ERROR_INPUT, "--top: there is no module '%s'%s", wanted, suggestion.hint);
    return NULL;
}

json_t *module_top(const json_t *design, Error *error)
{
    const char *name = module_find_top(design, NULL, error);
    return name ? json_object_get(json_object_get(design, "modules"), name) : NULL;
}

int64_t module_bit_index(const json_t *wire, size_t position)
{
    const size_t width = json_array_size(module_bits(wire));
    const bool ascends = json_integer_value(json_object_get(wire, "upto"));
    return (int32_t)json_integer_value(json_object_get(wire, "offset")) +
           (int64_t)(ascends ? width - 1 - position : position);
}

typedef struct {
    const char *name;
    const json_t *wire;
    size_t position;
} WireBit;

// Of several names, the shortest is most likely the one at the top of the hierarchy.
static WireBit find_wire(const json_t *module, json_int_t bit)
{
    WireBit found = {0};
    const char *name;
    json_t *wire, *entry;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        if (!module_is_source_name(name) || (found.name && strlen(found.name) <= strlen(name)))
            continue;
        size_t position;
        json_array_foreach (module_bits(wire), position, entry)
            if (json_is_integer(entry) && json_integer_value(entry) == bit)
                found = (WireBit){name, wire, position};
    }
    return found;
}

Description module_name_bit(const json_t *module, json_int_t bit)
{
    const WireBit found = find_wire(module, bit);
    Description name = {""};
    if (json_array_size(module_bits(found.wire)) > 1)
        snprintf(name.text, sizeof name.text, "'%s[%" PRId64 "]'", found.name,
                 module_bit_index(found.wire, found.position));
    else if (found.name)
        snprintf(name.text, sizeof name.text, "'%s'", found.name);
    return name;
}

Map module_list_named_bits(const json_t *module)
{
    Map named = {0};
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module, "netnames"), name, wire)
        if (module_is_source_name(name))
            module_note_bits(&named, module_bits(wire));
    return named;
}

void module_note_bits(Map *set, const json_t *bits)
{
    for (size_t i = 0; i < json_array_size(bits); i++)
        if (json_is_integer(json_array_get(bits, i)))
            map_put(set, (uint64_t)json_integer_value(json_array_get(bits, i)), 1);
}

bool module_has_any_bit(const json_t *wire, const Map *set)
{
    const json_t *bits = module_bits(wire);
    for (size_t i = 0; i < json_array_size(bits); i++)
        if (map_get(set, (uint64_t)json_integer_value(json_array_get(bits, i))))
            return true;
    return false;
}

// Yosys writes FILE:LINE.COLUMN-LINE.COLUMN.
Description module_place(Span source)
{
    span_take_prefix(&source, "./");
    const char *colon = source.size ? memrchr(source.at, ':', source.size) : NULL;
    Description place = {""};
    if (colon && colon[1] != '0')
        snprintf(place.text, sizeof place.text,
                 "%.*s: ", (int)(colon + 1 + strspn(colon + 1, DECIMAL_DIGITS) - source.at),
                 source.at);
    return place;
}

// Several places are joined with '|'.
Description module_locate(const json_t *item)
{
    Description place = {""};
    for (Span rest = span_of(module_attribute(item, "src")); rest.size && !*place.text;)
        place = module_place(span_take_until(&rest, "|"));
    return place;
}

bool module_refuse(const json_t *module, const json_t *cell, json_int_t bit, const char *message,
                   Error *error)
{
    Description place = module_locate(cell);
    if (!*place.text)
        place = module_locate(find_wire(module, bit).wire);
    const Description name = module_name_bit(module, bit);
    error_set(error, ERROR_INPUT, message, *name.text ? name.text : "a wire with no name");
    return fail_within(error, "%s", place.text);
}

void module_add_port(json_t *module, const char *name, const char *direction, json_t *bits)
{
    if (json_array_size(bits))
        json_object_set_new(json_object_get(module, "ports"), name,
                            json_pack("{s:s, s:O}", "direction", direction, "bits", bits));
}

json_t *module_make_multiplexer(json_t *select, json_t *if_true, json_t *if_false, json_t *result)
{
    return json_pack("{s:s, s:{s:I}, s:{s:s, s:s, s:s, s:s}, s:{s:O, s:O, s:O, s:O}}", "type",
                     "$mux", "parameters", "WIDTH", (json_int_t)json_array_size(result),
                     "port_directions", "A", "input", "B", "input", "S", "input", "Y", "output",
                     "connections", "A", if_false, "B", if_true, "S", select, "Y", result);
}
