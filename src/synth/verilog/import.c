// Yosys lists its cells in any order. So they are first surveyed, which finds what drives each
// wire, and then turned into logic depth first.
#include "synth/verilog/import.h"

#include "logic/memories.h"
#include "synth/verilog/yosys_cells.h"
#include "synth/verilog/yosys_memory.h"

#include <inttypes.h>

static const char *const gate_pins[] = {"A", "B", "S", NULL};
static const char *const storage_pins[] = {"C", "E", "R", "S", "L", "D", "AD", NULL};

typedef enum {
    WIRE_OPEN,
    WIRE_WAITING, // for the wires that its gate reads
    WIRE_DONE,
} WireState;

// Wires 0 and 1 are the constants.
typedef struct {
    json_int_t bit; // Yosys's number, or -1
    bool driven, used, starts_high;
    YosysCell driver;
    const json_t *cell;
    size_t first_pin, pins; // in the list of pins: the wires that the driver reads
    uint32_t memory, place; // of the bit that a read gives
    const json_t *edges;    // the bits that it stands for, if it is such an input; see edges.h
    uint32_t cut;           // the wire that gates in a loop read in its place, or 0
    WireState state;
    Literal literal;
} Wire;

typedef struct {
    const json_t *module;
    Imported *result;
    Logic *logic;
    Map numbers; // Yosys's number of a bit -> its wire
    Map named;   // the bits that the source names; filled when a loop is found
    Map edges;   // a literal -> its place in the list of edges, plus one
    ARRAY(Wire) wires;
    Indices pins, gates, storage, outputs, feedback; // their wires
    ARRAY(const json_t *) memories;
    Error *error;
} Importer;

static Wire *wire_of(const Importer *importer, uint32_t wire)
{
    return memory_check(importer->wires.items + wire);
}

static uint32_t add_wire(Importer *importer, json_int_t bit)
{
    ARRAY_PUSH(importer->wires, (Wire){bit});
    return (uint32_t)importer->wires.count - 1;
}

// An x or a z is a wire that nothing drives.
static uint32_t find_wire(Importer *importer, const json_t *bit)
{
    if (module_bit_is(bit, 'x') || module_bit_is(bit, 'z'))
        return add_wire(importer, -1);
    if (!json_is_integer(bit))
        return module_bit_is(bit, '1');
    const json_int_t number = json_integer_value(bit);
    if (!map_get(&importer->numbers, (uint64_t)number))
        map_put(&importer->numbers, (uint64_t)number, add_wire(importer, number));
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

static void define(const Importer *importer, uint32_t wire, Literal literal)
{
    wire_of(importer, wire)->literal = literal;
    wire_of(importer, wire)->state = WIRE_DONE;
}

static void add_pin(Importer *importer, const json_t *bit)
{
    const uint32_t wire = find_wire(importer, bit);
    wire_of(importer, wire)->used = true;
    ARRAY_PUSH(importer->pins, wire);
}

// The driver reads the pins that have been added since `first_pin`.
static Wire *add_driver(Importer *importer, const json_t *bit, YosysCell type, size_t first_pin)
{
    const uint32_t output = find_wire(importer, bit);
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
static bool connect_memory(Importer *importer, const json_t *cell, YosysCell type)
{
    if (!yosys_memory_add(cell, importer->logic, importer->error))
        return false;
    ARRAY_PUSH(importer->memories, cell);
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
        wire->memory = (uint32_t)importer->memories.count - 1;
        wire->place = (uint32_t)(i % width);
    }
    return true;
}

static bool survey_cell(Importer *importer, const json_t *cell)
{
    const YosysCell type = yosys_cell(module_text(cell, "type"));
    if (type.kind == YOSYS_OTHER)
        return fail_input(importer->error, "%sa cell of type '%s' cannot be built",
                          module_locate(cell).text, module_text(cell, "type"));
    return type.kind == YOSYS_NOTE ||
           (type.kind == YOSYS_MEMORY ? connect_memory : connect)(importer, cell, type);
}

// A value is written with its highest bit first.
static void note_initial_values(Importer *importer)
{
    const char *name;
    json_t *net;
    json_object_foreach (json_object_get(importer->module, "netnames"), name, net) {
        const json_t *bits = json_object_get(net, "bits");
        const char *digits = module_attribute(net, "init");
        const uint64_t number = (uint64_t)module_number(json_object_get(net, "attributes"), "init");
        const size_t length = strlen(digits);
        for (size_t i = 0; i < json_array_size(bits); i++) {
            if ((i < length && digits[length - 1 - i] == '1') || (i < 64 && number >> i & 1)) {
                const uint32_t wire = find_wire(importer, json_array_get(bits, i));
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
        define(importer, wire, logic_add_input(logic, name));
    } else {
        logic_add_output(logic, name, LITERAL_FALSE);
        ARRAY_PUSH(importer->outputs, wire);
    }
    free(name);
}

// The circuit's ports are in the order of their indices.
static bool import_port(Importer *importer, const char *name, const json_t *declared)
{
    const json_t *bits = json_object_get(declared, "bits");
    const size_t width = json_array_size(bits);
    const bool is_input = module_port_is(declared, "input");
    if (!is_input && !module_port_is(declared, "output"))
        return refuse(importer, NULL, find_wire(importer, json_array_get(bits, 0)),
                      "%s " MODULE_INOUT);
    TopModule *top = &importer->result->top;
    ARRAY_PUSH(top->ports, (SourcePort){span_copy(span_of(name + (*name == '\\'))), is_input,
                                        (int32_t)module_bit_index(declared, width - 1),
                                        (int32_t)module_bit_index(declared, 0)});
    SourcePort *port = ARRAY_LAST(top->ports);
    while (port->bits.count < width)
        ARRAY_PUSH(port->bits, BIT_OF_CLOCK);
    for (size_t i = 0; i < width; i++) {
        const size_t place = port->left < port->right ? i : width - 1 - i;
        const uint32_t wire = find_wire(importer, json_array_get(bits, width - 1 - place));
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
    json_array_foreach (json_object_get(declared, "bits"), position, bit) {
        const uint32_t wire = find_wire(importer, bit);
        if (!drive(importer, wire))
            return false;
        wire_of(importer, wire)->edges = json_object_get(edges, "bits");
        if (!edges)
            ARRAY_PUSH(importer->result->hazards, (uint32_t)importer->logic->inputs.count);
        define(importer, wire, edges ? LITERAL_FALSE : logic_add_input(importer->logic, name));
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

static bool survey(Importer *importer)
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
        const uint32_t cut = add_wire(importer, -1);
        define(importer, cut, logic_add_register(importer->logic, false));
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
            define(importer, stack->items[--stack->count], gate_output(importer, wire));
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
    const uint32_t wire = find_wire(importer, json_array_get(bits, position));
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
    const json_t *cell = importer->memories.items[memory];
    const Literal value = logic_add_register(importer->logic, false);
    Storage storage = {value, value, .bit = -1, .cell = cell, .memory = memory};
    const uint32_t clock = find_wire(importer, json_array_get(module_pin(cell, "WR_CLK"), port));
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
        define(
            importer, storage->items[i],
            logic_add_register(importer->logic, wire_of(importer, storage->items[i])->starts_high));
    Indices stack = {0};
    for (size_t i = 0; i < importer->gates.count; i++)
        convert_cone(importer, importer->gates.items[i], &stack);
    ARRAY_FREE(stack);

    for (size_t i = 0; i < storage->count; i++)
        ARRAY_PUSH(result->storage,
                   convert_storage(importer, *wire_of(importer, storage->items[i])));
    for (uint32_t i = 0; i < importer->memories.count; i++)
        for (size_t port = 0;
             port < json_array_size(module_pin(importer->memories.items[i], "WR_CLK")); port++)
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
    Importer importer = {module, result, &result->top.logic, .error = error};
    for (Literal constant = LITERAL_FALSE; constant <= LITERAL_TRUE; constant++)
        ARRAY_PUSH(importer.wires, (Wire){-1, true, .state = WIRE_DONE, .literal = constant});
    const bool imported = survey(&importer);
    if (imported)
        convert(&importer);
    map_free(&importer.numbers);
    map_free(&importer.named);
    map_free(&importer.edges);
    ARRAY_FREE(importer.wires);
    ARRAY_FREE(importer.pins);
    ARRAY_FREE(importer.memories);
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
    map_free(&imported->literals);
}
