// Questions about a netlist in Yosys's JSON.
#pragma once

#include "base/text.h"

#include <jansson.h>

// The attribute of an input that clocked a register before synthesis.
#define MODULE_CLOCK_MARK "wwsim_clock"

// NULL, with an error that gives the place, unless the text is such a netlist.
json_t *module_parse_json(const char *name, Span text, Error *error);
// The name of the top module, which `design` owns; or NULL. It is `wanted` unless that is NULL,
// else the one that is marked as the top, else the only one that no other uses.
const char *module_find_top(const json_t *design, const char *wanted, Error *error);

typedef struct {
    char text[400];
} Description;

// A wire's bit as the source calls it, such as 'count[3]'. Empty if Yosys made it up.
Description module_name_bit(const json_t *module, json_int_t bit);
// "file:line: " for a cell or a wire, or nothing.
Description module_locate(const json_t *item);
Description module_locate_bit(const json_t *module, json_int_t bit);
// The index that the source gives to the bit at `position` of a wire, counted from the lowest.
int64_t module_bit_index(const json_t *wire, size_t position);

static inline const char *module_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline const char *module_attribute(const json_t *item, const char *name)
{
    return module_text(json_object_get(item, "attributes"), name);
}
