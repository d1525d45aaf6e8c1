// Questions about a netlist in Yosys's JSON.
#pragma once

#include "base/map.h"
#include "base/text.h"

#include <jansson.h>

// The attributes with which wwsim marks a wire before synthesis.
#define MODULE_CLOCK_MARK "wwsim_clock"   // an input that clocks a register
#define MODULE_SIGNAL_MARK "wwsim_signal" // the circuit is to keep it
#define MODULE_KEEP_MARK "wwsim_keep"     // and all that it depends on; see keep.h
#define MODULE_ORIGIN_MARK "wwsim_origin" // it is no mere copy of another that has a name
#define MODULE_BUS_MARK "wwsim_bus"       // it has several tristate drivers
#define MODULE_FILE_MARK "wwsim_file"     // a memory that $readmem fills

// The ports that wwsim adds begin so.
#define MODULE_OWN_PREFIX "wwsim$"
#define MODULE_EDGES_ENDING "$edges"

// Complaints that are made both before and after synthesis.
#define MODULE_UNDRIVEN                                                                            \
    "%s has no driver, and an output depends on it; check its spelling, or give it a value"
#define MODULE_INOUT "is an inout port of the top module; use an input and an output"

enum {
    MODULE_FIRST_BIT = 2 // the lowest number that Yosys gives to a bit
};

// NULL, with an error that gives the place, unless the text is such a netlist.
json_t *module_parse_json(const char *name, Span text, Error *error);
// The name of the top module, which `design` owns; or NULL. It is `wanted` unless that is NULL,
// else the one that is marked as the top, else the only one that no other uses.
const char *module_find_top(const json_t *design, const char *wanted, Error *error);
// The top module itself, where no name is wanted; or NULL.
json_t *module_top(const json_t *design, Error *error);

typedef struct {
    char text[400];
} Description;

// A wire's bit as the source calls it, such as 'count[3]'. Empty if Yosys made it up.
Description module_name_bit(const json_t *module, json_int_t bit);
// The bits for which that is not empty.
Map module_list_named_bits(const json_t *module);
// Adds the numbers among `bits` to a set.
void module_note_bits(Map *set, const json_t *bits);
bool module_has_any_bit(const json_t *wire, const Map *set);
// Adds a port that is wwsim's own, with a new reference to `bits`; or nothing if there are none.
void module_add_port(json_t *module, const char *name, const char *direction, json_t *bits);
// A $mux cell, which has new references to these lists of bits.
json_t *module_make_multiplexer(json_t *select, json_t *if_true, json_t *if_false, json_t *result);
// "file:line: " for a cell or a wire, or nothing.
Description module_locate(const json_t *item);
// The same for a place as Yosys writes it.
Description module_place(Span source);
// Fails with `message`, whose one %s is the bit's name, at the place of `cell`. Where that is NULL
// or has none, the place is the wire's.
bool module_refuse(const json_t *module, const json_t *cell, json_int_t bit, const char *message,
                   Error *error);
// The index that the source gives to the bit at `position` of a wire, counted from the lowest.
int64_t module_bit_index(const json_t *wire, size_t position);

static inline const char *module_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Of a wire or a port, from the lowest.
static inline json_t *module_bits(const json_t *item)
{
    return json_object_get(item, "bits");
}

static inline json_t *module_wire(const json_t *module, const char *name)
{
    return json_object_get(json_object_get(module, "netnames"), name);
}

static inline const char *module_attribute(const json_t *item, const char *name)
{
    return module_text(json_object_get(item, "attributes"), name);
}

static inline bool module_has_mark(const json_t *item, const char *name)
{
    return *module_attribute(item, name);
}

static inline void module_mark(const json_t *item, const char *name)
{
    json_object_set_new(json_object_get(item, "attributes"), name, json_string("1"));
}

static inline bool module_is_own_name(const char *name)
{
    return span_starts(span_of(name), MODULE_OWN_PREFIX);
}

// Whether the source gave this name to a wire. Yosys and wwsim make up others.
static inline bool module_is_source_name(const char *name)
{
    return *name != '$' && !module_is_own_name(name) && !strstr(name, "$func$");
}

// The variable that a wire's path ends in: `ram` for `cpu.ram[3]`.
static inline Span module_variable(const char *name)
{
    Span last = span_last_name(span_of(name));
    return span_take_until(&last, "[");
}

static inline json_int_t module_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline bool module_parameter_is_set(const json_t *cell, const char *name)
{
    const json_t *parameters = json_object_get(cell, "parameters");
    return module_number(parameters, name) || strchr(module_text(parameters, name), '1');
}

static inline bool module_cell_is(const json_t *cell, const char *type)
{
    return strcmp(module_text(cell, "type"), type) == 0;
}

static inline bool module_port_is(const json_t *port, const char *direction)
{
    return strcmp(module_text(port, "direction"), direction) == 0;
}

// The bits that are connected to a pin of a cell, from the lowest.
static inline json_t *module_pin(const json_t *cell, const char *pin)
{
    return json_object_get(json_object_get(cell, "connections"), pin);
}

static inline bool module_pin_is_input(const json_t *cell, const char *pin)
{
    return strcmp(module_text(json_object_get(cell, "port_directions"), pin), "input") == 0;
}

// A bit is a number, or one of the constants "0", "1", "x" and "z".
static inline bool module_bit_is(const json_t *bit, char constant)
{
    return json_is_string(bit) && *json_string_value(bit) == constant;
}
