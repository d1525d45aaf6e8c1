#include "synth/verilog/keep.h"

#include "logic/copy.h"
#include "logic/prune.h"
#include "synth/verilog/flat.h"

typedef struct {
    FlatModule flat;
    Map seen;        // bits and cells
    Indices pending; // bits
    json_t *pins;    // the lists of bits that are to be masked
} Search;

static void follow_bits(Search *search, const json_t *bits)
{
    for (size_t i = 0; i < json_array_size(bits); i++) {
        const json_t *bit = json_array_get(bits, i);
        if (!json_is_integer(bit) || map_get(&search->seen, (uint64_t)json_integer_value(bit)))
            continue;
        map_put(&search->seen, (uint64_t)json_integer_value(bit), true);
        ARRAY_PUSH(search->pending, (uint32_t)json_integer_value(bit));
    }
}

// Clocks, resets and memories are left as they are. Buffers and inverters take no cells anyway.
static void follow_cell(Search *search, json_t *cell)
{
    const bool is_gate = module_pin(cell, "Y");
    const bool is_free =
        module_cell_is(cell, "$_BUF_") || module_cell_is(cell, "$not") ||
        module_cell_is(cell, "$_NOT_") || module_cell_is(cell, "$pos") ||
        (module_cell_is(cell, "$logic_not") && json_array_size(module_pin(cell, "A")) == 1);
    const char *pin;
    json_t *bits;
    json_object_foreach (json_object_get(cell, "connections"), pin, bits) {
        if (!module_pin_is_input(cell, pin) || !(is_gate || strcmp(pin, "D") == 0))
            continue;
        follow_bits(search, bits);
        if (!is_free)
            json_array_append(search->pins, bits);
    }
}

static void find_pins(Search *search)
{
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(search->flat.module, "netnames"), name, wire)
        if (module_has_mark(wire, MODULE_KEEP_MARK))
            follow_bits(search, module_bits(wire));
    while (search->pending.count) {
        const Drivers *drivers =
            &search->flat.drivers.items[search->pending.items[--search->pending.count]];
        json_t *cell = drivers->count ? drivers->items[0].cell : NULL;
        if (cell && !map_get(&search->seen, (uintptr_t)cell)) {
            map_put(&search->seen, (uintptr_t)cell, true);
            follow_cell(search, cell);
        }
    }
}

static void mask_bit(FlatModule *flat, json_t *bits, size_t position, json_t *masks)
{
    json_t *mask = flat_add_bit(flat), *masked = flat_add_bit(flat);
    flat_add_gate(flat, "$reduce_or", json_pack("[O, O]", json_array_get(bits, position), mask),
                  json_integer_value(masked));
    json_array_append_new(masks, mask);
    json_array_set_new(bits, position, masked);
}

static size_t mask_module(json_t *module)
{
    Search search = {flat_create(module), .pins = memory_check(json_array())};
    find_pins(&search);
    json_t *masks = memory_check(json_array());
    for (size_t i = 0; i < json_array_size(search.pins); i++) {
        json_t *bits = json_array_get(search.pins, i);
        for (size_t k = 0; k < json_array_size(bits); k++)
            if (json_is_integer(flat_source(&search.flat, json_array_get(bits, k))))
                mask_bit(&search.flat, bits, k, masks);
    }
    const size_t count = json_array_size(masks);
    module_add_port(module, MODULE_OWN_PREFIX "masks", "input", masks);
    json_decref(masks);
    flat_free(&search.flat);
    map_free(&search.seen);
    ARRAY_FREE(search.pending);
    json_decref(search.pins);
    return count;
}

json_t *keep_add_masks(json_t *design, size_t *masks)
{
    bool has_kept = false;
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module_top(design, &(Error){0}), "netnames"), name, wire)
        has_kept |= module_has_mark(wire, MODULE_KEEP_MARK);
    *masks = 0;
    if (!has_kept)
        return json_incref(design);
    json_t *masked = memory_check(json_deep_copy(design));
    *masks = mask_module(module_top(masked, &(Error){0}));
    return masked;
}

bool *keep_find_cone(const Logic *logic, const json_t *module)
{
    Literals kept = {0};
    for (const Net *net = logic->nets.items; net && net < logic->nets.items + logic->nets.count;
         net++)
        if (module_has_mark(module_wire(module, net->name), MODULE_KEEP_MARK))
            for (size_t i = 0; i < net->bits.count; i++)
                ARRAY_PUSH(kept, net->bits.items[i]);
    bool *cone = logic_cone(logic, kept.items, kept.count);
    ARRAY_FREE(kept);
    return cone;
}

void keep_remove_masks(Logic *logic, size_t masks)
{
    Logic plain = logic_create();
    LogicCopy copy = copy_create(&plain, logic);
    copy_memories(&copy, NULL);
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        // With no memory of the gates so far, it cannot find one that is alike.
        map_free(&plain.gates);
        if (node->kind != LOGIC_INPUT)
            copy_node(&copy, i);
        else if (node->number + masks < logic->inputs.count)
            copy.images[i] = logic_add_input(&plain, logic->input_names.items[node->number]);
    }
    copy_connect(&copy);
    logic_replace(logic, plain, copy.images);
    copy_free(&copy);
}
