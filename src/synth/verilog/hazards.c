#include "synth/verilog/hazards.h"

#define HAZARD_PORT MODULE_OWN_PREFIX "hazards"

enum {
    MOST_BITS_SEARCHED = 100 // for a name
};

static const char *const complaints[] = {
    [HAZARD_UNDRIVEN] = MODULE_UNDRIVEN,
    [HAZARD_CONFLICT] = "%s has several drivers; give it its value in one place, or make each z in "
                        "all its bits when it is silent",
    [HAZARD_TRISTATE] = ("%s is a tristate that is an output of the top module, or is always z; a "
                         "wire has no third state, so give it a 0"),
    [HAZARD_COMPARISON] = ("%s comes from a comparison with x or z, which no wire can hold; for "
                           "wildcards use casez, and otherwise remove it"),
};

// A register that has a first value and is never assigned keeps that value.
static void drive_constant_registers(FlatModule *flat)
{
    const char *name;
    json_t *wire, *bit;
    json_object_foreach (json_object_get(flat->module, "netnames"), name, wire) {
        const char *digits = module_attribute(wire, "init");
        const size_t length = strlen(digits);
        size_t position;
        json_array_foreach (module_bits(wire), position, bit)
            if (position < length && strchr("01", digits[length - 1 - position]) &&
                json_is_integer(bit) && !flat_count_drivers(flat, bit))
                flat_add_gate(flat, "$_BUF_", json_pack("[s#]", &digits[length - 1 - position], 1),
                              json_integer_value(bit));
    }
}

// Of the drivers of one bit, the only one that counts; or NULL. One that floats does not count, nor
// does a repetition.
static const Driver *find_sole_driver(const FlatModule *flat, const Drivers *drivers)
{
    const Driver *sole = NULL;
    for (size_t i = 0; i < drivers->count; i++) {
        const json_t *source = flat_source_of_driver(flat, &drivers->items[i]);
        if (flat_is_idle(flat, &drivers->items[i]) ||
            (sole && json_equal(source, flat_source_of_driver(flat, sole))))
            continue;
        if (sole)
            return NULL;
        sole = &drivers->items[i];
    }
    return sole ? sole : drivers->items;
}

static bool settle_drivers(FlatModule *flat, json_int_t bit, Hazards *hazards, Error *error)
{
    Drivers drivers = flat->drivers.items[bit];
    const Driver *sole = find_sole_driver(flat, &drivers);
    if (!drivers.items[0].cell && sole != drivers.items)
        return module_refuse(
            flat->module, NULL, bit,
            "%s is an input, and is also driven inside; use an input and an output", error);
    flat->drivers.items[bit] = (Drivers){0};
    for (size_t i = 0; i < drivers.count; i++) {
        if (&drivers.items[i] == sole)
            ARRAY_PUSH(flat->drivers.items[bit], *sole);
        else
            flat_disconnect(flat, drivers.items[i]);
    }
    if (!sole)
        ARRAY_PUSH(hazards->list, (Hazard){HAZARD_CONFLICT, bit});
    ARRAY_FREE(drivers);
    return true;
}

static void replace_bit(FlatModule *flat, json_t *bits, size_t position, Hazard hazard,
                        Hazards *hazards)
{
    json_t *bit = flat_add_bit(flat);
    hazard.bit = json_integer_value(bit);
    json_array_set_new(bits, position, bit);
    ARRAY_PUSH(hazards->list, hazard);
}

static bool is_comparison(const json_t *cell)
{
    return module_cell_is(cell, "$eq") || module_cell_is(cell, "$eqx") ||
           module_cell_is(cell, "$ne") || module_cell_is(cell, "$nex");
}

static void expose_constants(FlatModule *flat, json_t *cell, Hazards *hazards)
{
    const bool compares = is_comparison(cell);
    const char *pin;
    json_t *bits, *bit;
    json_object_foreach (json_object_get(cell, "connections"), pin, bits) {
        size_t position;
        json_array_foreach (bits, position, bit) {
            const json_t *source = compares ? flat_source(flat, bit) : bit;
            if (module_bit_is(source, 'z') || (compares && module_bit_is(source, 'x')))
                replace_bit(flat, bits, position,
                            (Hazard){compares ? HAZARD_COMPARISON : HAZARD_TRISTATE, .cell = cell},
                            hazards);
        }
    }
}

static void expose_unknown_outputs(FlatModule *flat, Hazards *hazards)
{
    const char *name;
    json_t *port, *bit;
    json_object_foreach (json_object_get(flat->module, "ports"), name, port) {
        size_t position;
        json_array_foreach (module_bits(port), position, bit) {
            if (flat_count_drivers(flat, bit) != 1 || !module_bit_is(flat_source(flat, bit), 'x'))
                continue;
            Drivers *drivers = &flat->drivers.items[json_integer_value(bit)];
            ARRAY_PUSH(hazards->list, (Hazard){HAZARD_UNDRIVEN, json_integer_value(bit)});
            flat_disconnect(flat, drivers->items[--drivers->count]);
        }
    }
}

bool hazards_expose(FlatModule *flat, bool is_netlist, Hazards *hazards, Error *error)
{
    *hazards = (Hazards){flat->module};
    drive_constant_registers(flat);
    const json_int_t count = (json_int_t)flat->drivers.count;
    for (json_int_t bit = MODULE_FIRST_BIT; bit < count; bit++) {
        if (!flat->drivers.items[bit].count)
            ARRAY_PUSH(hazards->list, (Hazard){HAZARD_UNDRIVEN, bit});
        if (flat->drivers.items[bit].count > 1 && !settle_drivers(flat, bit, hazards, error))
            return false;
    }
    if (is_netlist)
        expose_unknown_outputs(flat, hazards);
    const char *name;
    json_t *cell, *bits = json_array();
    json_object_foreach (json_object_get(flat->module, "cells"), name, cell)
        if (!span_starts(span_of(module_text(cell, "type")), "$meminit"))
            expose_constants(flat, cell, hazards);
    for (size_t i = 0; i < hazards->list.count; i++)
        json_array_append_new(bits, json_integer(hazards->list.items[i].bit));
    module_add_port(flat->module, HAZARD_PORT, "input", bits);
    json_decref(bits);
    return true;
}

// A bit that the cell makes from `bit`, or -1 if it does not read that.
static json_int_t find_result(const json_t *cell, json_int_t bit)
{
    const json_t *results = module_pin(cell, module_pin(cell, "Y") ? "Y" : "Q");
    const char *pin;
    json_t *bits, *entry;
    json_object_foreach (json_object_get(cell, "connections"), pin, bits) {
        size_t position;
        json_array_foreach (bits, position, entry)
            if (json_array_size(results) && bits != results && json_integer_value(entry) == bit)
                return json_integer_value(
                    json_array_get(results, position % json_array_size(results)));
    }
    return -1;
}

// The nearest bit that the user has named, among `bit` and those that are made from it.
static json_int_t find_named_bit(const json_t *module, json_int_t bit)
{
    json_int_t queue[MOST_BITS_SEARCHED] = {bit};
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        if (*module_name_bit(module, queue[next]).text)
            return queue[next];
        const char *name;
        json_t *cell;
        json_object_foreach (json_object_get(module, "cells"), name, cell) {
            const json_int_t result = find_result(cell, queue[next]);
            if (result >= 0 && count < MOST_BITS_SEARCHED)
                queue[count++] = result;
        }
    }
    return bit;
}

bool hazards_refuse(const Hazards *hazards, size_t number, Error *error)
{
    const Hazard *hazard = &hazards->list.items[number];
    return module_refuse(hazards->module, hazard->cell,
                         find_named_bit(hazards->module, hazard->bit), complaints[hazard->kind],
                         error);
}
