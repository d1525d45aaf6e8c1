#include "synth/verilog/tristate.h"

// Union-find, over Yosys's numbers. A bit that is not in the map is its own root.
static json_int_t find_root(const Map *parents, json_int_t bit)
{
    while (map_get(parents, (uint64_t)bit))
        bit = (json_int_t)map_get(parents, (uint64_t)bit);
    return bit;
}

static void replace_by_roots(const Map *parents, json_t *bits)
{
    size_t position;
    json_t *bit;
    json_array_foreach (bits, position, bit)
        if (json_is_integer(bit))
            json_integer_set(bit, find_root(parents, json_integer_value(bit)));
}

static Map join_connections(const json_t *module)
{
    Map inouts = {0}, parents = {0};
    const char *name;
    json_t *item, *cells = json_object_get(module, "cells");
    json_object_foreach (json_object_get(module, "netnames"), name, item)
        if (module_has_mark(item, TRISTATE_INOUT_MARK))
            module_note_bits(&inouts, module_bits(item));
    void *later;
    json_object_foreach_safe (cells, later, name, item) {
        const json_int_t a = json_integer_value(json_array_get(module_pin(item, "A"), 0)),
                         y = json_integer_value(json_array_get(module_pin(item, "Y"), 0));
        if (!module_cell_is(item, "$_BUF_") || module_has_mark(item, TRISTATE_ASSIGNMENT_MARK) ||
            !a || !y || !(map_get(&inouts, (uint64_t)a) || map_get(&inouts, (uint64_t)y)))
            continue;
        const json_int_t first = find_root(&parents, a), second = find_root(&parents, y);
        if (first != second)
            map_put(&parents, (uint64_t)MAX(first, second), (uint64_t)MIN(first, second));
        json_object_del(cells, name);
    }
    map_free(&inouts);
    return parents;
}

// A netlist may have tristate buffers, where Verilog gives a multiplexer with a z.
static void restate_buffer(json_t *cell)
{
    json_t *enable = module_pin(cell, module_cell_is(cell, "$tribuf") ? "EN" : "E");
    json_t *floating = json_array();
    while (json_array_size(floating) < json_array_size(module_pin(cell, "A")))
        json_array_append_new(floating, json_string("z"));
    json_object_update_new(cell, module_make_multiplexer(enable, module_pin(cell, "A"), floating,
                                                         module_pin(cell, "Y")));
    json_decref(floating);
}

bool tristate_join_inouts(json_t *module, Error *error)
{
    const char *name, *pin;
    json_t *item, *bits;
    json_object_foreach (json_object_get(module, "ports"), name, item)
        if (module_port_is(item, "inout"))
            return fail_input(error, "%s'%s' " MODULE_INOUT,
                              module_locate(module_wire(module, name)).text, name);
    Map parents = join_connections(module);
    json_object_foreach (json_object_get(module, "ports"), name, item)
        replace_by_roots(&parents, module_bits(item));
    json_object_foreach (json_object_get(module, "netnames"), name, item)
        replace_by_roots(&parents, module_bits(item));
    json_object_foreach (json_object_get(module, "cells"), name, item) {
        json_object_foreach (json_object_get(item, "connections"), pin, bits)
            replace_by_roots(&parents, bits);
        if (module_cell_is(item, "$tribuf") || module_cell_is(item, "$_TBUF_"))
            restate_buffer(item);
    }
    map_free(&parents);
    return true;
}

// A place from which a z would pass to a bit unchanged.
typedef struct {
    json_t *bits;
    size_t position;
} Passage;

typedef ARRAY(Passage) Passages;

static void add_passages(Passages *passages, const Driver *driver, const char *pin)
{
    json_t *bits = module_pin(driver->cell, pin);
    for (size_t i = driver->position; i < json_array_size(bits); i += json_array_size(driver->bits))
        ARRAY_PUSH(*passages, (Passage){bits, i});
}

// Those of buffers, multiplexers, flip-flops and latches.
static void list_passages(const Driver *driver, Passages *passages)
{
    const json_t *cell = driver->cell;
    passages->count = 0;
    if (module_cell_is(cell, "$_BUF_") || module_cell_is(cell, "$pos") ||
        module_cell_is(cell, "$mux") || module_cell_is(cell, "$pmux")) {
        add_passages(passages, driver, "A");
        add_passages(passages, driver, "B");
    }
    if (module_pin(cell, "Q"))
        add_passages(passages, driver, "D");
}

typedef struct {
    FlatModule *flat;
    size_t count;      // of the bits that there were at first
    bool *can_float;   // by bit
    bool *is_seen;     // by bit: a z there would be seen at an output
    Passages passages; // room to work in
} Resolver;

static bool driver_can_float(Resolver *resolver, const Driver *driver)
{
    list_passages(driver, &resolver->passages);
    for (size_t i = 0; i < resolver->passages.count; i++) {
        const Passage passage = resolver->passages.items[i];
        const json_t *bit = json_array_get(passage.bits, passage.position);
        if (module_bit_is(bit, 'z') || resolver->can_float[json_integer_value(bit)])
            return true;
    }
    return false;
}

// A buffer from a wire that nothing drives is as good as no driver.
static bool bit_can_float(Resolver *resolver, size_t bit)
{
    const Drivers *drivers = &resolver->flat->drivers.items[bit];
    size_t floating = 0;
    for (size_t i = 0; i < drivers->count; i++) {
        const Driver *driver = &drivers->items[i];
        const bool floats = driver_can_float(resolver, driver);
        if (!floats && !flat_is_idle(resolver->flat, driver))
            return false;
        floating += floats;
    }
    return floating;
}

static void find_floating_bits(Resolver *resolver)
{
    for (bool found = true; found;) {
        found = false;
        for (size_t bit = MODULE_FIRST_BIT; bit < resolver->count; bit++)
            if (!resolver->can_float[bit] && bit_can_float(resolver, bit))
                found = resolver->can_float[bit] = true;
    }
}

static bool is_bus(const Resolver *resolver, size_t bit)
{
    const Drivers *drivers = &resolver->flat->drivers.items[bit];
    size_t talkers = 0;
    for (size_t i = 0; i < drivers->count; i++)
        talkers += !flat_is_idle(resolver->flat, &drivers->items[i]);
    return resolver->can_float[bit] && talkers > 1;
}

typedef struct {
    size_t bit;
    bool is_inside; // the way to it from an output leads through more than buffers
} Visit;

// The search goes back from the outputs. It ends at a bus, and at any inner wire that has a name.
static void find_seen_bits(Resolver *resolver)
{
    ARRAY(Visit) stack = {0};
    Map named = module_list_named_bits(resolver->flat->module);
    const char *name;
    json_t *port, *bit;
    size_t position;
    json_object_foreach (json_object_get(resolver->flat->module, "ports"), name, port)
        json_array_foreach (module_bits(port), position, bit)
            if (module_port_is(port, "output"))
                ARRAY_PUSH(stack, (Visit){(size_t)json_integer_value(bit)});
    while (stack.count) {
        const Visit visit = stack.items[--stack.count];
        if (resolver->is_seen[visit.bit] || !resolver->can_float[visit.bit] ||
            is_bus(resolver, visit.bit) || (visit.is_inside && map_get(&named, visit.bit)))
            continue;
        resolver->is_seen[visit.bit] = true;
        const Drivers *drivers = &resolver->flat->drivers.items[visit.bit];
        for (size_t i = 0; i < drivers->count; i++) {
            const bool is_inside =
                visit.is_inside || !module_cell_is(drivers->items[i].cell, "$_BUF_");
            list_passages(&drivers->items[i], &resolver->passages);
            for (size_t k = 0; k < resolver->passages.count; k++) {
                const Passage passage = resolver->passages.items[k];
                bit = json_array_get(passage.bits, passage.position);
                ARRAY_PUSH(stack, (Visit){(size_t)json_integer_value(bit), is_inside});
            }
        }
    }
    map_free(&named);
    ARRAY_FREE(stack);
}

// A wire that is always z is left as it is: it drives nothing.
static void replace_by_zero(Resolver *resolver, const Driver *driver)
{
    if (module_cell_is(driver->cell, "$_BUF_"))
        return;
    list_passages(driver, &resolver->passages);
    for (size_t i = 0; i < resolver->passages.count; i++) {
        const Passage passage = resolver->passages.items[i];
        const json_t *bit = json_array_get(passage.bits, passage.position);
        if (module_bit_is(flat_source(resolver->flat, bit), 'z'))
            json_array_set_new(passage.bits, passage.position, json_string("0"));
    }
}

static void join_drivers(FlatModule *flat, size_t bit)
{
    Drivers drivers = flat->drivers.items[bit];
    json_t *talkers = json_array();
    for (size_t i = 0; i < drivers.count; i++) {
        const bool is_idle = flat_is_idle(flat, &drivers.items[i]);
        json_t *own = flat_disconnect(flat, drivers.items[i]);
        if (!is_idle)
            json_array_append(talkers, own);
    }
    ARRAY_FREE(drivers);
    flat->drivers.items[bit] = drivers;
    flat_add_gate(flat, "$reduce_or", talkers, (json_int_t)bit);
}

void tristate_resolve(FlatModule *flat)
{
    const size_t count = flat->drivers.count;
    Resolver resolver = {flat, count, memory_zeroed(count + 1, sizeof(bool)),
                         memory_zeroed(count + 1, sizeof(bool))};
    find_floating_bits(&resolver);
    find_seen_bits(&resolver);
    Map buses = {0};
    for (size_t bit = MODULE_FIRST_BIT; bit < count; bit++) {
        if (is_bus(&resolver, bit))
            map_put(&buses, bit, 1);
        for (size_t i = 0; i < flat->drivers.items[bit].count; i++)
            if (resolver.can_float[bit] && !resolver.is_seen[bit])
                replace_by_zero(&resolver, &flat->drivers.items[bit].items[i]);
    }
    for (size_t bit = MODULE_FIRST_BIT; bit < count; bit++)
        if (map_get(&buses, bit))
            join_drivers(flat, bit);
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(flat->module, "netnames"), name, wire)
        if (module_has_any_bit(wire, &buses))
            module_mark(wire, MODULE_BUS_MARK);
    map_free(&buses);
    ARRAY_FREE(resolver.passages);
    free(resolver.can_float);
    free(resolver.is_seen);
}
