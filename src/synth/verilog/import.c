// Yosys lists its cells in any order. So they are first surveyed, which finds what drives each
// wire, and then turned into logic depth first.
#include "synth/verilog/import.h"

#include "logic/memories.h"
#include "synth/verilog/wires.h"
#include "synth/verilog/yosys_memory.h"

static Wire *pin_of(const Importer *importer, const Wire *wire, size_t pin)
{
    return wire_of(importer, importer->pins.items[wire->first_pin + pin]);
}

static Literal pin_literal(const Importer *importer, const Wire *wire, size_t pin)
{
    return pin_of(importer, wire, pin)->literal;
}

static Literal read_output(const Importer *importer, const Wire *wire)
{
    Literals address = {0};
    for (size_t i = 0; i < wire->pins; i++)
        ARRAY_PUSH(address, pin_literal(importer, wire, i));
    const Literal word = memories_read(importer->logic, wire->memory, address.items);
    ARRAY_FREE(address);
    return word_bit(word, wire->place);
}

static Literal gate_output(const Importer *importer, const Wire *wire)
{
    if (wire->driver.kind == YOSYS_MEMORY)
        return read_output(importer, wire);
    Logic *logic = importer->logic;
    Literal a = pin_literal(importer, wire, 0);
    const Literal b = pin_literal(importer, wire, 1);
    if (wire->driver.kind == YOSYS_MULTIPLEXER)
        a = logic_choose(logic, pin_literal(importer, wire, 2), b, a);
    return logic_function(logic, wire->driver.table, a, b);
}

// A bit of the loop that is the top of the stack, down to `first`: a named one, if there is any.
static json_int_t name_loop(Importer *importer, const Indices *stack, uint32_t first)
{
    if (!importer->named.count)
        importer->named = module_list_named_bits(importer->module);
    for (size_t i = stack->count - 1;; i--) {
        const json_int_t bit = wire_of(importer, stack->items[i])->bit;
        if (stack->items[i] == first || map_get(&importer->named, (uint64_t)bit))
            return bit;
    }
}

// The gate on top of the stack reads `source`, which is waiting for it. Returns the wire that it
// is to read instead.
static uint32_t cut_loop(Importer *importer, const Indices *stack, uint32_t source)
{
    if (!wire_of(importer, source)->cut) {
        const uint32_t cut = wires_add(importer, -1);
        wire_define(importer, cut, logic_add_register(importer->logic, false));
        wire_of(importer, source)->cut = cut;
        const json_int_t bit = name_loop(importer, stack, source);
        ARRAY_PUSH(importer->result->feedback,
                   (Feedback){wire_of(importer, cut)->literal, .bit = bit});
        ARRAY_PUSH(importer->feedback, source);
    }
    return wire_of(importer, source)->cut;
}

// The search has a stack of its own, since a chain of gates may be very long.
static void convert_cone(Importer *importer, uint32_t root, Indices *stack)
{
    if (wire_of(importer, root)->state == WIRE_OPEN)
        ARRAY_PUSH(*stack, root);
    while (stack->count) {
        Wire *wire = wire_of(importer, *ARRAY_LAST(*stack));
        wire->state = WIRE_WAITING;
        size_t pin = 0;
        while (pin < wire->pins && pin_of(importer, wire, pin)->state == WIRE_DONE)
            pin++;
        if (pin == wire->pins) {
            wire_define(importer, stack->items[--stack->count], gate_output(importer, wire));
            continue;
        }
        uint32_t *source = &importer->pins.items[wire->first_pin + pin];
        if (wire_of(importer, *source)->state == WIRE_WAITING)
            *source = cut_loop(importer, stack, *source);
        else
            ARRAY_PUSH(*stack, *source);
    }
}

// Whether a pin is active, or `otherwise` if the cell lacks it.
static Literal control(const Importer *importer, const Wire *wire, YosysPin pin, Literal otherwise)
{
    if (!(wire->driver.controls >> pin & 1))
        return otherwise;
    return pin_literal(importer, wire, pin) ^ (wire->driver.active_low >> pin & 1);
}

static void add_edge(Importer *importer, Storage *storage, Literal edge)
{
    Literals *edges = &importer->result->edges;
    if (!map_get(&importer->edges, edge)) {
        ARRAY_PUSH(*edges, edge);
        map_put(&importer->edges, edge, edges->count);
    }
    ARRAY_PUSH(storage->edges, (uint32_t)map_get(&importer->edges, edge) - 1);
}

static Literal bit_literal(Importer *importer, const json_t *bits, size_t position)
{
    const uint32_t wire = wires_find(importer, json_array_get(bits, position));
    return wire_of(importer, wire)->literal;
}

// `made_up` has the bits that the clock stands for, or is NULL.
static void add_clock(Importer *importer, Storage *storage, const json_t *made_up, Literal clock)
{
    for (size_t i = 0; i < json_array_size(made_up); i++)
        add_edge(importer, storage, bit_literal(importer, made_up, i));
    if (!made_up)
        add_edge(importer, storage, clock);
}

static Storage convert_write(Importer *importer, uint32_t memory, size_t port)
{
    const json_t *cell = json_array_get(importer->memories, memory);
    const Literal value = logic_add_register(importer->logic, false);
    Storage storage = {value, value, .bit = -1, .cell = cell, .memory = memory};
    const uint32_t clock = wires_find(importer, json_array_get(module_pin(cell, "WR_CLK"), port));
    add_clock(importer, &storage, wire_of(importer, clock)->edges,
              wire_of(importer, clock)->literal ^ !yosys_memory_writes_on_rise(cell, port));
    const size_t width = importer->logic->memories.items[memory].width,
                 address_bits = yosys_memory_address_bits(cell);
    for (size_t i = port * address_bits; i < (port + 1) * address_bits; i++)
        ARRAY_PUSH(storage.write.address, bit_literal(importer, module_pin(cell, "WR_ADDR"), i));
    for (size_t i = port * width; i < (port + 1) * width; i++) {
        ARRAY_PUSH(storage.write.data, bit_literal(importer, module_pin(cell, "WR_DATA"), i));
        ARRAY_PUSH(storage.write.enables, bit_literal(importer, module_pin(cell, "WR_EN"), i));
    }
    return storage;
}

// While `condition` is 1, this overrides all that the storage did before.
static void add_load(Logic *logic, Storage *storage, Literal condition, Literal value)
{
    storage->loaded =
        storage->load ? logic_choose(logic, condition, value, storage->loaded) : value;
    storage->load = logic_or(logic, storage->load, condition);
}

// A simulator acts on an asynchronous load when it rises, and does not follow the value after that.
static void convert_flip_flop(Importer *importer, const Wire *wire, Storage *storage)
{
    Logic *logic = importer->logic;
    const YosysCell *type = &wire->driver;
    add_clock(importer, storage, pin_of(importer, wire, PIN_CLOCK)->edges,
              control(importer, wire, PIN_CLOCK, importer->result->global_clock));
    const Literal load = control(importer, wire, PIN_LOAD, LITERAL_FALSE);
    if (load)
        add_edge(importer, storage, load);

    const Literal enable = control(importer, wire, PIN_ENABLE, LITERAL_TRUE);
    Literal reset =
        type->reset_time ? control(importer, wire, PIN_RESET, LITERAL_FALSE) : LITERAL_FALSE;
    if (type->reset_time == RESET_WHEN_ENABLED)
        reset = logic_and(logic, reset, enable);
    Literal data =
        logic_choose(logic, enable, pin_literal(importer, wire, PIN_DATA), wire->literal);
    data = logic_choose(logic, reset, type->reset_value, data);
    storage->data = logic_choose(logic, load, pin_literal(importer, wire, PIN_LOADED), data);
}

static Storage convert_storage(Importer *importer, Wire wire)
{
    Logic *logic = importer->logic;
    Storage storage = {wire.literal, .bit = wire.bit, .cell = wire.cell};
    if (wire.driver.kind == YOSYS_FLIP_FLOP)
        convert_flip_flop(importer, &wire, &storage);
    else
        add_load(logic, &storage, control(importer, &wire, PIN_ENABLE, LITERAL_FALSE),
                 pin_literal(importer, &wire, PIN_DATA));
    add_load(logic, &storage, control(importer, &wire, PIN_SET, LITERAL_FALSE), LITERAL_TRUE);
    if (wire.driver.reset_time == RESET_AT_ONCE)
        add_load(logic, &storage, control(importer, &wire, PIN_RESET, LITERAL_FALSE),
                 wire.driver.reset_value);
    return storage;
}

static void convert(Importer *importer)
{
    Imported *result = importer->result;
    const Indices *storage = &importer->storage;
    result->global_clock = logic_add_register(importer->logic, false);
    for (size_t i = 0; i < storage->count; i++)
        wire_define(
            importer, storage->items[i],
            logic_add_register(importer->logic, wire_of(importer, storage->items[i])->starts_high));
    Indices stack = {0};
    for (size_t i = 0; i < importer->gates.count; i++)
        convert_cone(importer, importer->gates.items[i], &stack);
    ARRAY_FREE(stack);

    for (size_t i = 0; i < storage->count; i++)
        ARRAY_PUSH(result->storage,
                   convert_storage(importer, *wire_of(importer, storage->items[i])));
    for (uint32_t i = 0; i < importer->logic->memories.count; i++)
        for (size_t port = 0;
             port < json_array_size(module_pin(json_array_get(importer->memories, i), "WR_CLK"));
             port++)
            ARRAY_PUSH(result->storage, convert_write(importer, i, port));
    for (size_t i = 0; i < importer->feedback.count; i++)
        result->feedback.items[i].value = wire_of(importer, importer->feedback.items[i])->literal;
    for (size_t i = 0; i < importer->outputs.count; i++)
        importer->logic->outputs.items[i] = wire_of(importer, importer->outputs.items[i])->literal;
    for (uint32_t i = 0; i < importer->wires.count; i++) {
        const Wire *wire = wire_of(importer, i);
        if (wire->bit >= 0 && wire->state == WIRE_DONE)
            map_put(&result->literals, (uint64_t)wire->bit, wire->literal + 1);
    }
}

bool import_module(const json_t *module, size_t most_cells, Imported *result, Error *error)
{
    *result = (Imported){module, {logic_create()}};
    const size_t cells = json_object_size(json_object_get(module, "cells"));
    if (cells > most_cells)
        return fail_input(error, "%zu gates and registers is over the limit of %zu", cells,
                          most_cells);
    Importer importer = {module, result, &result->top.logic, .memories = json_array(),
                         .error = error};
    for (Literal constant = LITERAL_FALSE; constant <= LITERAL_TRUE; constant++)
        ARRAY_PUSH(importer.wires, (Wire){-1, true, .state = WIRE_DONE, .literal = constant});
    const bool imported = wires_survey(&importer);
    if (imported)
        convert(&importer);
    map_free(&importer.numbers);
    map_free(&importer.named);
    map_free(&importer.edges);
    ARRAY_FREE(importer.wires);
    ARRAY_FREE(importer.pins);
    json_decref(importer.memories);
    ARRAY_FREE(importer.gates);
    ARRAY_FREE(importer.storage);
    ARRAY_FREE(importer.outputs);
    ARRAY_FREE(importer.feedback);
    return imported;
}

bool import_is_ready(const json_t *module)
{
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        const YosysKind kind = yosys_cell(module_text(cell, "type")).kind;
        if (kind == YOSYS_OTHER || kind == YOSYS_MEMORY)
            return false;
    }
    return true;
}

bool imported_literal(const Imported *imported, const json_t *bit, Literal *literal)
{
    if (!json_is_integer(bit)) {
        *literal = module_bit_is(bit, '1');
        return module_bit_is(bit, '0') || module_bit_is(bit, '1');
    }
    const uint64_t known = map_get(&imported->literals, (uint64_t)json_integer_value(bit));
    *literal = known ? (Literal)known - 1 : LITERAL_FALSE;
    return known;
}

void imported_free(Imported *imported)
{
    top_module_free(&imported->top);
    for (size_t i = 0; i < imported->storage.count; i++) {
        ARRAY_FREE(imported->storage.items[i].edges);
        memory_write_free(&imported->storage.items[i].write);
    }
    ARRAY_FREE(imported->storage);
    ARRAY_FREE(imported->edges);
    ARRAY_FREE(imported->feedback);
    ARRAY_FREE(imported->hazards);
    for (size_t i = 0; i < imported->hints.count; i++)
        free(imported->hints.items[i].place);
    ARRAY_FREE(imported->hints);
    map_free(&imported->literals);
}
