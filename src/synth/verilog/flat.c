#include "synth/verilog/flat.h"

static void make_room(FlatModule *flat, const json_t *bit)
{
    while (json_is_integer(bit) && flat->drivers.count <= (size_t)json_integer_value(bit))
        ARRAY_PUSH(flat->drivers, (Drivers){0});
}

static void add_bits(FlatModule *flat, json_t *cell, json_t *bits, bool drives)
{
    size_t position;
    json_t *bit;
    json_array_foreach (bits, position, bit) {
        make_room(flat, bit);
        if (drives && json_is_integer(bit))
            ARRAY_PUSH(flat->drivers.items[json_integer_value(bit)],
                       (Driver){cell, bits, position});
    }
}

static void add_cell(FlatModule *flat, json_t *cell)
{
    const char *pin;
    json_t *bits;
    json_object_foreach (json_object_get(cell, "connections"), pin, bits)
        add_bits(flat, cell, bits, !module_pin_is_input(cell, pin));
}

FlatModule flat_create(json_t *module)
{
    FlatModule flat = {module};
    const char *name;
    json_t *item;
    json_object_foreach (json_object_get(module, "netnames"), name, item)
        add_bits(&flat, NULL, module_bits(item), false);
    json_object_foreach (json_object_get(module, "ports"), name, item)
        add_bits(&flat, NULL, module_bits(item), !module_port_is(item, "output"));
    json_object_foreach (json_object_get(module, "cells"), name, item)
        add_cell(&flat, item);
    return flat;
}

void flat_free(FlatModule *flat)
{
    for (size_t i = 0; i < flat->drivers.count; i++)
        ARRAY_FREE(flat->drivers.items[i]);
    ARRAY_FREE(flat->drivers);
}

json_t *flat_add_bit(FlatModule *flat)
{
    ARRAY_PUSH(flat->drivers, (Drivers){0});
    return json_integer((json_int_t)flat->drivers.count - 1);
}

void flat_add_gate(FlatModule *flat, const char *type, json_t *inputs, json_int_t bit)
{
    json_t *cell = json_pack("{s:s, s:{s:s, s:s}, s:{s:o, s:[I]}}", "type", type, "port_directions",
                             "A", "input", "Y", "output", "connections", "A", inputs, "Y", bit);
    if (!module_cell_is(cell, "$_BUF_"))
        json_object_set_new(cell, "parameters",
                            json_pack("{s:i, s:I, s:i}", "A_SIGNED", 0, "A_WIDTH",
                                      (json_int_t)json_array_size(inputs), "Y_WIDTH", 1));
    char *name = memory_format("$wwsim$%" JSON_INTEGER_FORMAT, bit);
    json_object_set_new(json_object_get(flat->module, "cells"), name, cell);
    free(name);
    add_cell(flat, cell);
}

json_t *flat_disconnect(FlatModule *flat, Driver driver)
{
    json_t *bit = flat_add_bit(flat);
    json_array_set_new(driver.bits, driver.position, bit);
    ARRAY_PUSH(*ARRAY_LAST(flat->drivers), driver);
    return bit;
}

size_t flat_count_drivers(const FlatModule *flat, const json_t *bit)
{
    return json_is_integer(bit) ? flat->drivers.items[json_integer_value(bit)].count : 0;
}

static const json_t *buffered_bit(const Driver *driver)
{
    return module_cell_is(driver->cell, "$_BUF_") ? json_array_get(module_pin(driver->cell, "A"), 0)
                                                  : NULL;
}

const json_t *flat_buffered_bit(const FlatModule *flat, const json_t *bit)
{
    return flat_count_drivers(flat, bit) == 1
               ? buffered_bit(flat->drivers.items[json_integer_value(bit)].items)
               : NULL;
}

const json_t *flat_source(const FlatModule *flat, const json_t *bit)
{
    // Buffers may form a circle, whose length Brent's method finds without marking anything.
    const json_t *landmark = bit;
    for (size_t steps = 1;; steps++) {
        const json_t *earlier = flat_buffered_bit(flat, bit);
        if (!earlier || json_equal(earlier, landmark))
            break;
        bit = earlier;
        if (!(steps & (steps - 1)))
            landmark = bit;
    }
    return bit;
}

const json_t *flat_source_of_driver(const FlatModule *flat, const Driver *driver)
{
    const json_t *bit = buffered_bit(driver);
    return bit ? flat_source(flat, bit) : NULL;
}

bool flat_is_idle(const FlatModule *flat, const Driver *driver)
{
    const json_t *source = flat_source_of_driver(flat, driver);
    return module_bit_is(source, 'z') ||
           (json_is_integer(source) && !flat_count_drivers(flat, source));
}
