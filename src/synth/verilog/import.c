// Yosys lists its cells in any order. So they are first surveyed, which finds what drives each
// wire, and then turned into logic depth first.
#include "synth/verilog/import.h"

#include "synth/verilog/yosys_cells.h"

#include <inttypes.h>

enum {
    MOST_PINS = 3,
    MOST_NAMES_SOUGHT = 100,
};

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
    uint32_t pins[MOST_PINS]; // the wires that the driver reads: A, B and S, or D, E and R
    WireState state;
    Literal literal;
} Wire;

typedef struct {
    const json_t *module;
    TopModule *top;
    Map numbers; // Yosys's number of a bit -> its wire
    ARRAY(Wire) wires;
    Indices gates, flip_flops, outputs; // their wires
    uint32_t clock;
    const json_t *clocked; // a cell that uses the clock, or NULL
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

static uint32_t pin_wire(Importer *importer, const json_t *cell, const char *pin)
{
    return find_wire(importer, json_array_get(module_pin(cell, pin), 0));
}

static Description describe(const Importer *importer, uint32_t wire)
{
    const Description name = module_name_bit(importer->module, wire_of(importer, wire)->bit);
    return *name.text ? name : (Description){"a wire with no name"};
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

// `pins` has a letter for the output, and then one for each input.
static bool connect(Importer *importer, const json_t *cell, YosysCell type, const char *pins,
                    Indices *list)
{
    const uint32_t output = pin_wire(importer, cell, (char[]){pins[0], '\0'});
    if (!drive(importer, output))
        return false;
    wire_of(importer, output)->driver = type;
    for (size_t i = 0; i < MOST_PINS; i++) {
        const uint32_t input = pin_wire(importer, cell, (char[]){pins[i + 1], '\0'});
        wire_of(importer, input)->used = true;
        wire_of(importer, output)->pins[i] = input;
    }
    ARRAY_PUSH(*list, output);
    return true;
}

static bool note_clock(Importer *importer, const json_t *cell, bool rising)
{
    const uint32_t clock = pin_wire(importer, cell, "C");
    if (importer->clocked && clock != importer->clock) {
        error_set(importer->error, ERROR_INPUT,
                  "there are several clocks, %s and %s; use one, with enables",
                  describe(importer, importer->clock).text, describe(importer, clock).text);
        return fail_within(importer->error, "%s", module_locate(cell).text);
    }
    if (importer->clocked && rising == importer->top->clock_falls)
        return refuse(importer, cell, clock,
                      "registers use both edges of %s, which makes several clocks; use one edge");
    importer->clock = clock;
    importer->top->clock_falls = !rising;
    importer->clocked = cell;
    return true;
}

static bool survey_cell(Importer *importer, const json_t *cell)
{
    const YosysCell type = yosys_cell(module_text(cell, "type"));
    switch (type.kind) {
    case YOSYS_NOTE:
        return true;
    case YOSYS_GATE:
    case YOSYS_MULTIPLEXER:
        return connect(importer, cell, type, "YABS", &importer->gates);
    case YOSYS_FLIP_FLOP:
        return note_clock(importer, cell, type.rising) &&
               connect(importer, cell, type, "QDER", &importer->flip_flops);
    case YOSYS_LATCH:
        return refuse(importer, cell, pin_wire(importer, cell, "Q"),
                      "%s is a latch; give it a value on every path, or a clock edge");
    case YOSYS_TRISTATE:
        return refuse(importer, cell, pin_wire(importer, cell, "Y"), MODULE_TRISTATE);
    case YOSYS_ASYNCHRONOUS:
        return refuse(
            importer, cell, pin_wire(importer, cell, "Q"),
            "%s has an asynchronous set or load; only one reset to a constant can be built");
    default:
        return fail_input(importer->error, "%sa cell of type '%s' cannot be built",
                          module_locate(cell).text, module_text(cell, "type"));
    }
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

static void note_outputs(Importer *importer)
{
    const char *name;
    json_t *port, *bit;
    json_object_foreach (json_object_get(importer->module, "ports"), name, port) {
        size_t position;
        json_array_foreach (json_object_get(port, "bits"), position, bit) {
            const uint32_t wire = find_wire(importer, bit);
            wire_of(importer, wire)->used |= module_port_is(port, "output");
        }
    }
}

// A clock is no port even if all its registers have been optimised away.
static bool is_clock(const Importer *importer, const char *port, uint32_t wire)
{
    const json_t *net = json_object_get(json_object_get(importer->module, "netnames"), port);
    const bool was_clock = *module_attribute(net, MODULE_CLOCK_MARK) &&
                           json_array_size(json_object_get(net, "bits")) == 1;
    if (importer->clocked && wire == importer->clock)
        return true;
    return was_clock && !wire_of(importer, wire)->used;
}

static void add_port_bit(Importer *importer, SourcePort *port, size_t place, uint32_t wire)
{
    Logic *logic = &importer->top->logic;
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
                      "%s is an inout port, and so a tristate; use an input and an output");
    ARRAY_PUSH(importer->top->ports,
               (SourcePort){span_copy(span_of(name + (*name == '\\'))), is_input,
                            (int32_t)module_bit_index(declared, width - 1),
                            (int32_t)module_bit_index(declared, 0)});
    SourcePort *port = ARRAY_LAST(importer->top->ports);
    while (port->bits.count < width)
        ARRAY_PUSH(port->bits, BIT_OF_CLOCK);
    for (size_t i = 0; i < width; i++) {
        const size_t place = port->left < port->right ? i : width - 1 - i;
        const uint32_t wire = find_wire(importer, json_array_get(bits, width - 1 - place));
        if (is_input && !drive(importer, wire))
            return false;
        if (!is_input || !is_clock(importer, name, wire))
            add_port_bit(importer, port, place, wire);
    }
    return true;
}

static bool check_drivers(const Importer *importer)
{
    for (size_t i = 0; i < importer->outputs.count; i++)
        if (!wire_of(importer, importer->outputs.items[i])->driven)
            return fail_input(importer->error, "%sthe output '%s' has no driver, or is x or z",
                              module_locate(importer->module).text,
                              importer->top->logic.output_names.items[i]);
    for (uint32_t number = 0; number < importer->wires.count; number++) {
        const Wire *wire = wire_of(importer, number);
        const bool is_used = wire->used || (importer->clocked && number == importer->clock);
        if (is_used && !wire->driven && wire->bit < 0)
            return fail_input(importer->error,
                              "%sa gate reads x or z, as where a wire has no driver; if any value "
                              "will do, run Yosys's 'setundef -zero' before 'write_json'",
                              module_locate(importer->module).text);
        if (is_used && !wire->driven)
            return refuse(importer, NULL, number, MODULE_UNDRIVEN);
    }
    return true;
}

static bool survey(Importer *importer)
{
    json_t *cells = json_object_get(importer->module, "cells"), *item;
    if (json_object_size(cells) > IMPORT_MOST_CELLS)
        return fail_input(importer->error, "%zu gates and registers is over the limit of %d",
                          json_object_size(cells), IMPORT_MOST_CELLS);
    note_initial_values(importer);
    note_outputs(importer);
    const char *name;
    json_object_foreach (cells, name, item)
        if (!survey_cell(importer, item))
            return false;
    if (importer->clocked && wire_of(importer, importer->clock)->driven)
        return refuse(importer, importer->clocked, importer->clock,
                      "the clock %s is made by logic; clock registers from an input, with enables");
    json_object_foreach (json_object_get(importer->module, "ports"), name, item)
        if (!import_port(importer, name, item))
            return false;
    if (importer->clocked && wire_of(importer, importer->clock)->used)
        return refuse(importer, NULL, importer->clock,
                      "the clock %s is also used as data, and a circuit has no wire for it");
    if (!importer->outputs.count)
        return fail_input(importer->error, "%sthe top module has no output",
                          module_locate(importer->module).text);
    return check_drivers(importer);
}

static Literal pin_literal(const Importer *importer, const Wire *wire, size_t pin)
{
    return wire_of(importer, wire->pins[pin])->literal;
}

static Literal gate_output(const Importer *importer, const Wire *wire)
{
    Logic *logic = &importer->top->logic;
    Literal a = pin_literal(importer, wire, 0);
    const Literal b = pin_literal(importer, wire, 1);
    if (wire->driver.kind == YOSYS_MULTIPLEXER)
        a = logic_choose(logic, pin_literal(importer, wire, 2), b, a);
    return logic_function(logic, wire->driver.table, a, b);
}

static Literal next_value(const Importer *importer, const Wire *wire)
{
    Logic *logic = &importer->top->logic;
    const YosysCell *type = &wire->driver;
    const Literal enable =
        type->has_enable ? pin_literal(importer, wire, 1) ^ !type->enabled_by : LITERAL_TRUE;
    Literal reset =
        type->has_reset ? pin_literal(importer, wire, 2) ^ !type->reset_by : LITERAL_FALSE;
    if (type->reset_needs_enable)
        reset = logic_and(logic, reset, enable);
    const Literal stored =
        logic_choose(logic, enable, pin_literal(importer, wire, 0), wire->literal);
    return logic_choose(logic, reset, type->reset_value, stored);
}

// The loop is the top of the stack, down to `first`.
static bool refuse_loop(const Importer *importer, const Indices *stack, uint32_t first)
{
    size_t start = 0;
    while (stack->items[start] != first)
        start++;
    size_t named = start;
    while (named + 1 < MIN(stack->count, start + MOST_NAMES_SOUGHT) &&
           !*module_name_bit(importer->module, wire_of(importer, stack->items[named])->bit).text)
        named++;
    return refuse(importer, NULL, stack->items[named],
                  "%s is in a combinational loop; put a register in it");
}

// The search has a stack of its own, since a chain of gates may be very long.
static bool convert_cone(const Importer *importer, uint32_t root, Indices *stack)
{
    if (wire_of(importer, root)->state == WIRE_OPEN)
        ARRAY_PUSH(*stack, root);
    while (stack->count) {
        Wire *wire = wire_of(importer, *ARRAY_LAST(*stack));
        wire->state = WIRE_WAITING;
        size_t pin = 0;
        while (pin < MOST_PINS && wire_of(importer, wire->pins[pin])->state == WIRE_DONE)
            pin++;
        if (pin == MOST_PINS)
            define(importer, stack->items[--stack->count], gate_output(importer, wire));
        else if (wire_of(importer, wire->pins[pin])->state == WIRE_WAITING)
            return refuse_loop(importer, stack, wire->pins[pin]);
        else
            ARRAY_PUSH(*stack, wire->pins[pin]);
    }
    return true;
}

static bool convert(const Importer *importer)
{
    Logic *logic = &importer->top->logic;
    const Indices *flip_flops = &importer->flip_flops;
    for (size_t i = 0; i < flip_flops->count; i++)
        define(importer, flip_flops->items[i],
               logic_add_register(logic, wire_of(importer, flip_flops->items[i])->starts_high));
    Indices stack = {0};
    bool converted = true;
    for (size_t i = 0; i < importer->gates.count && converted; i++)
        converted = convert_cone(importer, importer->gates.items[i], &stack);
    ARRAY_FREE(stack);

    for (size_t i = 0; i < flip_flops->count; i++) {
        const Wire *wire = wire_of(importer, flip_flops->items[i]);
        logic_set_next(logic, wire->literal, next_value(importer, wire));
    }
    for (size_t i = 0; i < importer->outputs.count; i++)
        logic->outputs.items[i] = wire_of(importer, importer->outputs.items[i])->literal;
    return converted;
}

// Synthesis may leave a name on a wire that it no longer drives. That name is dropped.
static void import_net(Importer *importer, const char *name, const json_t *declared)
{
    const json_t *bits = json_object_get(declared, "bits");
    Net net = {.left = (int32_t)module_bit_index(declared, json_array_size(bits) - 1),
               .right = (int32_t)module_bit_index(declared, 0)};
    for (size_t i = json_array_size(bits); i--;) {
        const uint32_t wire = find_wire(importer, json_array_get(bits, i));
        if (wire_of(importer, wire)->state == WIRE_DONE)
            ARRAY_PUSH(net.bits, wire_of(importer, wire)->literal);
    }
    if (!net.bits.count || net.bits.count < json_array_size(bits)) {
        ARRAY_FREE(net.bits);
        return;
    }
    net.name = span_copy(span_of(name));
    ARRAY_PUSH(importer->top->logic.nets, net);
}

bool import_module(const json_t *module, TopModule *top, Error *error)
{
    *top = (TopModule){logic_create()};
    Importer importer = {module, top, .error = error};
    for (Literal constant = LITERAL_FALSE; constant <= LITERAL_TRUE; constant++)
        ARRAY_PUSH(importer.wires, (Wire){-1, true, .state = WIRE_DONE, .literal = constant});
    const bool imported = survey(&importer) && convert(&importer);
    const char *name;
    json_t *net;
    json_object_foreach (json_object_get(module, "netnames"), name, net)
        if (imported && *name != '$')
            import_net(&importer, name, net);
    map_free(&importer.numbers);
    ARRAY_FREE(importer.wires);
    ARRAY_FREE(importer.gates);
    ARRAY_FREE(importer.flip_flops);
    ARRAY_FREE(importer.outputs);
    return imported;
}

bool import_is_ready(const json_t *module)
{
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        const YosysKind kind = yosys_cell(module_text(cell, "type")).kind;
        if (kind == YOSYS_OTHER || kind == YOSYS_ASYNCHRONOUS)
            return false;
    }
    return true;
}

void top_module_free(TopModule *top)
{
    logic_free(&top->logic);
    for (size_t i = 0; i < top->ports.count; i++) {
        free(top->ports.items[i].name);
        ARRAY_FREE(top->ports.items[i].bits);
    }
    ARRAY_FREE(top->ports);
}
