#include "synth/verilog/wires.h"

#include "synth/verilog/yosys_memory.h"

#include <inttypes.h>

static const char *const gate_pins[] = {"A", "B", "S", NULL};
static const char *const storage_pins[] = {"C", "E", "R", "S", "L", "D", "AD", NULL};

uint32_t wires_add(Importer *importer, json_int_t bit)
{
    ARRAY_PUSH(importer->wires, (Wire){bit});
    return (uint32_t)importer->wires.count - 1;
}

uint32_t wires_find(Importer *importer, const json_t *bit)
{
    if (module_bit_is(bit, 'x') || module_bit_is(bit, 'z'))
        return wires_add(importer, -1);
    if (!json_is_integer(bit))
        return module_bit_is(bit, '1');
    const json_int_t number = json_integer_value(bit);
    if (!map_get(&importer->numbers, (uint64_t)number))
        map_put(&importer->numbers, (uint64_t)number, wires_add(importer, number));
    return (uint32_t)map_get(&importer->numbers, (uint64_t)number);
}

// The message has one %s, for the wire's name. `cell` may be NULL.
static bool refuse(const Importer *importer, const json_t *cell, uint32_t wire, const char *message)
{
    return module_refuse(importer->module, cell, wire_of(importer, wire)->bit, message,
                         importer->error);
}

static bool drive(const Importer *importer, uint32_t wire)
{
    if (wire_of(importer, wire)->driven)
        return refuse(importer, NULL, wire, "%s has several drivers");
    wire_of(importer, wire)->driven = true;
    return true;
}

static void add_pin(Importer *importer, const json_t *bit)
{
    const uint32_t wire = wires_find(importer, bit);
    wire_of(importer, wire)->used = true;
    ARRAY_PUSH(importer->pins, wire);
}

// The driver reads the pins that have been added since `first_pin`.
static Wire *add_driver(Importer *importer, const json_t *bit, YosysCell type, size_t first_pin)
{
    const uint32_t output = wires_find(importer, bit);
    if (!drive(importer, output))
        return NULL;
    const bool stores = type.kind == YOSYS_FLIP_FLOP || type.kind == YOSYS_LATCH;
    Indices *list = stores ? &importer->storage : &importer->gates;
    ARRAY_PUSH(*list, output);
    Wire *wire = wire_of(importer, output);
    wire->driver = type;
    wire->first_pin = first_pin;
    wire->pins = importer->pins.count - first_pin;
    return wire;
}

static bool connect(Importer *importer, const json_t *cell, YosysCell type)
{
    const bool stores = type.kind >= YOSYS_FLIP_FLOP;
    const size_t first_pin = importer->pins.count;
    for (const char *const *pin = stores ? storage_pins : gate_pins; *pin; pin++)
        add_pin(importer, json_array_get(module_pin(cell, *pin), 0));
    Wire *wire = add_driver(importer, json_array_get(module_pin(cell, stores ? "Q" : "Y"), 0), type,
                            first_pin);
    if (wire)
        wire->cell = cell;
    return wire;
}

// Each bit that is read is a gate whose pins are the address.
static bool connect_memory(Importer *importer, json_t *cell, YosysCell type)
{
    if (!yosys_memory_add(cell, importer->logic, importer->error))
        return false;
    json_array_append(importer->memories, cell);
    ARRAY_PUSH(importer->result->hints, yosys_memory_hints(cell));
    const size_t width = ARRAY_LAST(importer->logic->memories)->width,
                 address_bits = yosys_memory_address_bits(cell);
    const json_t *data = module_pin(cell, "RD_DATA");
    for (size_t i = 0, first_pin = 0; i < json_array_size(data); i++) {
        first_pin = i % width ? first_pin : importer->pins.count;
        for (size_t k = 0; k < address_bits && i % width == 0; k++)
            add_pin(importer,
                    json_array_get(module_pin(cell, "RD_ADDR"), i / width * address_bits + k));
        Wire *wire = add_driver(importer, json_array_get(data, i), type, first_pin);
        if (!wire)
            return false;
        wire->memory = (uint32_t)importer->logic->memories.count - 1;
        wire->place = (uint32_t)(i % width);
    }
    return true;
}

static bool survey_cell(Importer *importer, json_t *cell)
{
    const YosysCell type = yosys_cell(module_text(cell, "type"));
    if (type.kind == YOSYS_OTHER)
        return fail_input(importer->error, "%sa cell of type '%s' cannot be built",
                          module_locate(cell).text, module_text(cell, "type"));
    if (type.kind == YOSYS_MEMORY)
        return connect_memory(importer, cell, type);
    return type.kind == YOSYS_NOTE || connect(importer, cell, type);
}

// A value is written with its highest bit first.
static void note_initial_values(Importer *importer)
{
    const char *name;
    json_t *net;
    json_object_foreach (json_object_get(importer->module, "netnames"), name, net) {
        const json_t *bits = module_bits(net);
        const char *digits = module_attribute(net, "init");
        const uint64_t number = (uint64_t)module_number(json_object_get(net, "attributes"), "init");
        const size_t length = strlen(digits);
        for (size_t i = 0; i < json_array_size(bits); i++) {
            if ((i < length && digits[length - 1 - i] == '1') || (i < 64 && number >> i & 1)) {
                const uint32_t wire = wires_find(importer, json_array_get(bits, i));
                wire_of(importer, wire)->starts_high = true;
            }
        }
    }
}

static void add_port_bit(Importer *importer, SourcePort *port, size_t place, uint32_t wire)
{
    Logic *logic = importer->logic;
    char *name = memory_format(port->bits.count > 1 ? "%s[%" PRId64 "]" : "%s", port->name,
                               port->left + (port->left < port->right ? 1 : -1) * (int64_t)place);
    port->bits.items[place] = (uint32_t)(port->is_input ? logic->inputs : logic->outputs).count;
    if (port->is_input) {
        wire_define(importer, wire, logic_add_input(logic, name));
    } else {
        logic_add_output(logic, name, LITERAL_FALSE);
        ARRAY_PUSH(importer->outputs, wire);
    }
    free(name);
}

// The circuit's ports are in the order of their indices.
static bool import_port(Importer *importer, const char *name, const json_t *declared)
{
    const json_t *bits = module_bits(declared);
    const size_t width = json_array_size(bits);
    const bool is_input = module_port_is(declared, "input");
    if (!is_input && !module_port_is(declared, "output"))
        return refuse(importer, NULL, wires_find(importer, json_array_get(bits, 0)),
                      "%s " MODULE_INOUT);
    TopModule *top = &importer->result->top;
    ARRAY_PUSH(top->ports, (SourcePort){text_copy(name + (*name == '\\')), is_input,
                                        (int32_t)module_bit_index(declared, width - 1),
                                        (int32_t)module_bit_index(declared, 0)});
    SourcePort *port = ARRAY_LAST(top->ports);
    while (port->bits.count < width)
        ARRAY_PUSH(port->bits, BIT_OF_CLOCK);
    for (size_t i = 0; i < width; i++) {
        const size_t place = port->left < port->right ? i : width - 1 - i;
        const uint32_t wire = wires_find(importer, json_array_get(bits, width - 1 - place));
        if (is_input && !drive(importer, wire))
            return false;
        add_port_bit(importer, port, place, wire);
    }
    return true;
}

// The ports that wwsim has added are no ports of the circuit.
static bool import_own_input(Importer *importer, const char *name, const json_t *declared)
{
    char *partner = memory_format("%s" MODULE_EDGES_ENDING, name);
    const json_t *edges = json_object_get(json_object_get(importer->module, "ports"), partner);
    free(partner);
    size_t position;
    json_t *bit;
    json_array_foreach (module_bits(declared), position, bit) {
        const uint32_t wire = wires_find(importer, bit);
        if (!drive(importer, wire))
            return false;
        wire_of(importer, wire)->edges = module_bits(edges);
        if (!edges)
            ARRAY_PUSH(importer->result->hazards, (uint32_t)importer->logic->inputs.count);
        wire_define(importer, wire, edges ? LITERAL_FALSE : logic_add_input(importer->logic, name));
    }
    return true;
}

static bool check_drivers(const Importer *importer)
{
    for (size_t i = 0; i < importer->outputs.count; i++)
        if (!wire_of(importer, importer->outputs.items[i])->driven)
            return fail_input(importer->error, "%sthe output '%s' has no driver, or is x or z",
                              module_locate(importer->module).text,
                              importer->logic->output_names.items[i]);
    for (uint32_t number = 0; number < importer->wires.count; number++) {
        const Wire *wire = wire_of(importer, number);
        if (wire->used && !wire->driven && wire->bit < 0)
            return fail_input(importer->error,
                              "%sa gate reads x or z, as where a wire has no driver; if any value "
                              "will do, run Yosys's 'setundef -zero' before 'write_json'",
                              module_locate(importer->module).text);
        if (wire->used && !wire->driven)
            return refuse(importer, NULL, number, MODULE_UNDRIVEN);
    }
    return true;
}

bool wires_survey(Importer *importer)
{
    note_initial_values(importer);
    const char *name;
    json_t *item;
    json_object_foreach (json_object_get(importer->module, "cells"), name, item)
        if (!survey_cell(importer, item))
            return false;
    json_object_foreach (json_object_get(importer->module, "ports"), name, item) {
        if (!module_is_own_name(name) && !import_port(importer, name, item))
            return false;
        if (module_is_own_name(name) && module_port_is(item, "input") &&
            !import_own_input(importer, name, item))
            return false;
    }
    if (!importer->outputs.count)
        return fail_input(importer->error, "%sthe top module has no output",
                          module_locate(importer->module).text);
    return check_drivers(importer);
}
