#include "build/netlist/import.h"

#include "build/netlist/cells.h"

#include <inttypes.h>

typedef struct {
    json_int_t bit; // Yosys's number, or -1
    bool driven, used, starts_high;
} Wire;

typedef struct {
    const json_t *module;
    Netlist *netlist;
    Map numbers;       // Yosys's number of a bit -> its signal
    ARRAY(Wire) wires; // of each signal
    uint32_t clock;
    bool has_clock;
    const json_t *clocked; // a cell that uses it
    Error *error;
} Importer;

static Wire *wire_of(const Importer *importer, uint32_t signal)
{
    return memory_check(importer->wires.items + signal);
}

static uint32_t add_signal(Importer *importer, json_int_t bit)
{
    ARRAY_PUSH(importer->wires, (Wire){bit});
    return importer->netlist->signals++;
}

// An x or a z is a signal that nothing drives.
static uint32_t signal_of(Importer *importer, const json_t *bit)
{
    if (module_bit_is(bit, 'x') || module_bit_is(bit, 'z'))
        return add_signal(importer, -1);
    if (!json_is_integer(bit))
        return module_bit_is(bit, '1') ? SIGNAL_ONE : SIGNAL_ZERO;
    const json_int_t number = json_integer_value(bit);
    if (!map_get(&importer->numbers, (uint64_t)number))
        map_put(&importer->numbers, (uint64_t)number, add_signal(importer, number));
    return (uint32_t)map_get(&importer->numbers, (uint64_t)number);
}

static uint32_t pin_signal(Importer *importer, const json_t *cell, const char *pin)
{
    return signal_of(importer, json_array_get(module_pin(cell, pin), 0));
}

static uint32_t read_pin(Importer *importer, const json_t *cell, const char *pin)
{
    const uint32_t signal = pin_signal(importer, cell, pin);
    wire_of(importer, signal)->used = true;
    return signal;
}

static Description describe(const Importer *importer, uint32_t signal)
{
    const Description name = module_name_bit(importer->module, wire_of(importer, signal)->bit);
    return *name.text ? name : (Description){"a wire with no name"};
}

// The message has one %s, for the signal's name. `cell` may be NULL.
static bool refuse(const Importer *importer, const json_t *cell, uint32_t signal,
                   const char *message)
{
    return module_refuse(importer->module, cell, wire_of(importer, signal)->bit, message,
                         importer->error);
}

static bool drive(const Importer *importer, uint32_t signal)
{
    if (wire_of(importer, signal)->driven)
        return refuse(importer, NULL, signal, "%s has several drivers");
    wire_of(importer, signal)->driven = true;
    return true;
}

static uint32_t add_lut(Importer *importer, uint32_t table, uint32_t a, uint32_t b)
{
    const uint32_t output = add_signal(importer, -1);
    ARRAY_PUSH(importer->netlist->luts, (Lut){table, {a, b}, output});
    return output;
}

// `join` is an OR, or its inverse.
static uint32_t add_choice(Importer *importer, uint32_t join, uint32_t select, bool when,
                           uint32_t chosen, uint32_t otherwise)
{
    const uint32_t high = add_lut(importer, TABLE_AND, when ? chosen : otherwise, select);
    const uint32_t low = add_lut(importer, TABLE_AND_NOT, when ? otherwise : chosen, select);
    return add_lut(importer, join, high, low);
}

static bool import_gate(Importer *importer, const json_t *cell, CellType type)
{
    const uint32_t a = read_pin(importer, cell, "A"), b = read_pin(importer, cell, "B");
    if (type.kind == CELL_KIND_GATE)
        add_lut(importer, type.table, a, b);
    else
        add_choice(importer, type.table, read_pin(importer, cell, "S"), true, b, a);
    const uint32_t output = pin_signal(importer, cell, "Y");
    ARRAY_LAST(importer->netlist->luts)->output = output;
    return drive(importer, output);
}

static bool note_clock(Importer *importer, const json_t *cell, bool rising)
{
    const uint32_t clock = pin_signal(importer, cell, "C");
    if (importer->has_clock && clock != importer->clock) {
        error_set(importer->error, FAULT_INPUT,
                  "there are several clocks, %s and %s; use one, with enables",
                  describe(importer, importer->clock).text, describe(importer, clock).text);
        return fail_within(importer->error, "%s", module_locate(cell).text);
    }
    if (importer->has_clock && rising == importer->netlist->clock_falls)
        return refuse(importer, cell, clock,
                      "registers use both edges of %s, which makes several clocks; use one edge");
    importer->has_clock = true;
    importer->clock = clock;
    importer->netlist->clock_falls = !rising;
    importer->clocked = cell;
    return true;
}

static uint32_t add_reset(Importer *importer, const json_t *cell, CellType type, uint32_t next)
{
    return add_choice(importer, TABLE_OR, read_pin(importer, cell, "R"), type.reset_by,
                      type.reset_value ? SIGNAL_ONE : SIGNAL_ZERO, next);
}

static bool import_flip_flop(Importer *importer, const json_t *cell, CellType type)
{
    const uint32_t output = pin_signal(importer, cell, "Q");
    uint32_t next = read_pin(importer, cell, "D");
    if (type.has_reset && type.reset_needs_enable)
        next = add_reset(importer, cell, type, next);
    if (type.has_enable)
        next = add_choice(importer, TABLE_OR, read_pin(importer, cell, "E"), type.enabled_by, next,
                          output);
    if (type.has_reset && !type.reset_needs_enable)
        next = add_reset(importer, cell, type, next);
    ARRAY_PUSH(importer->netlist->registers,
               (Register){next, output, wire_of(importer, output)->starts_high});
    return note_clock(importer, cell, type.rising) && drive(importer, output);
}

static bool import_cell(Importer *importer, const json_t *cell)
{
    const CellType type = cell_type(module_text(cell, "type"));
    switch (type.kind) {
    case CELL_KIND_NOTE:
        return true;
    case CELL_KIND_GATE:
    case CELL_KIND_MULTIPLEXER:
        return import_gate(importer, cell, type);
    case CELL_KIND_FLIP_FLOP:
        return import_flip_flop(importer, cell, type);
    case CELL_KIND_LATCH:
        return refuse(importer, cell, pin_signal(importer, cell, "Q"),
                      "%s is a latch; give it a value on every path, or a clock edge");
    case CELL_KIND_TRISTATE:
        return refuse(importer, cell, pin_signal(importer, cell, "Y"), MODULE_TRISTATE);
    case CELL_KIND_ASYNCHRONOUS:
        return refuse(
            importer, cell, pin_signal(importer, cell, "Q"),
            "%s has an asynchronous set or load; only one reset to a constant can be built");
    default:
        return fail_input(importer->error, "%sa cell of type '%s' cannot be built",
                          module_locate(cell).text, module_text(cell, "type"));
    }
}

// A value is written with its highest bit first.
static void import_initial_values(Importer *importer)
{
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(importer->module, "netnames"), name, wire) {
        const json_t *bits = json_object_get(wire, "bits");
        const char *digits = module_attribute(wire, "init");
        const uint64_t number = (uint64_t)json_integer_value(
            json_object_get(json_object_get(wire, "attributes"), "init"));
        const size_t length = strlen(digits);
        for (size_t i = 0; i < json_array_size(bits); i++) {
            if ((i < length && digits[length - 1 - i] == '1') || (i < 64 && number >> i & 1)) {
                const uint32_t signal = signal_of(importer, json_array_get(bits, i));
                wire_of(importer, signal)->starts_high = true;
            }
        }
    }
}

// A clock is no port even if all its registers have been optimised away.
static bool is_clock(const Importer *importer, const char *port, uint32_t signal)
{
    const json_t *wire = json_object_get(json_object_get(importer->module, "netnames"), port);
    const bool was_clock = *module_attribute(wire, MODULE_CLOCK_MARK) &&
                           json_array_size(json_object_get(wire, "bits")) == 1;
    if (importer->has_clock && signal == importer->clock)
        return true;
    return was_clock && !wire_of(importer, signal)->used;
}

static void add_port_bit(Netlist *netlist, SourcePort *port, size_t place, uint32_t signal)
{
    Indices *signals = port->is_input ? &netlist->inputs : &netlist->outputs;
    port->bits.items[place] = (uint32_t)signals->count;
    ARRAY_PUSH(*signals, signal);
    strings_add(port->is_input ? &netlist->input_names : &netlist->output_names,
                port->bits.count > 1 ? "%s[%" PRId64 "]" : "%s", port->name,
                port->left + (port->left < port->right ? 1 : -1) * (int64_t)place);
}

// The circuit's ports are in the order of their indices.
static bool import_port(Importer *importer, const char *name, const json_t *declared)
{
    const json_t *bits = json_object_get(declared, "bits");
    const size_t width = json_array_size(bits);
    const bool is_input = module_port_is(declared, "input");
    if (!is_input && !module_port_is(declared, "output"))
        return refuse(importer, NULL, signal_of(importer, json_array_get(bits, 0)),
                      "%s is an inout port, and so a tristate; use an input and an output");
    ARRAY_PUSH(importer->netlist->ports,
               (SourcePort){span_copy(span_of(name + (*name == '\\'))), is_input,
                            (int32_t)module_bit_index(declared, width - 1),
                            (int32_t)module_bit_index(declared, 0)});
    SourcePort *port = ARRAY_LAST(importer->netlist->ports);
    while (port->bits.count < width)
        ARRAY_PUSH(port->bits, BIT_OF_CLOCK);
    for (size_t i = 0; i < width; i++) {
        const size_t place = port->left < port->right ? i : width - 1 - i;
        const uint32_t signal = signal_of(importer, json_array_get(bits, width - 1 - place));
        if (is_input && !drive(importer, signal))
            return false;
        if (!is_input || !is_clock(importer, name, signal))
            add_port_bit(importer->netlist, port, place, signal);
    }
    return true;
}

static void note_outputs(Importer *importer)
{
    const char *name;
    json_t *port, *bit;
    json_object_foreach (json_object_get(importer->module, "ports"), name, port) {
        size_t position;
        json_array_foreach (json_object_get(port, "bits"), position, bit) {
            const uint32_t signal = signal_of(importer, bit);
            wire_of(importer, signal)->used |= module_port_is(port, "output");
        }
    }
}

static bool check_loops(const Importer *importer)
{
    Indices loop = {0};
    netlist_sort(importer->netlist, &loop);
    uint32_t named = SIGNAL_ZERO;
    for (size_t i = 0; i < MIN(loop.count, 100) && !named; i++)
        if (*module_name_bit(importer->module, wire_of(importer, loop.items[i])->bit).text)
            named = loop.items[i];
    const bool has_loop = loop.count;
    ARRAY_FREE(loop);
    return !has_loop ||
           refuse(importer, NULL, named, "%s is in a combinational loop; put a register in it");
}

static bool check_drivers(const Importer *importer)
{
    const Netlist *netlist = importer->netlist;
    for (size_t i = 0; i < netlist->outputs.count; i++)
        if (!wire_of(importer, netlist->outputs.items[i])->driven)
            return fail_input(importer->error, "%sthe output '%s' has no driver, or is x or z",
                              module_locate(importer->module).text, netlist->output_names.items[i]);
    for (uint32_t signal = 0; signal < netlist->signals; signal++) {
        const Wire *wire = wire_of(importer, signal);
        const bool is_used = wire->used || (importer->has_clock && signal == importer->clock);
        if (is_used && !wire->driven && wire->bit < 0)
            return fail_input(importer->error,
                              "%sa gate reads x or z, as where a wire has no driver; if any value "
                              "will do, run Yosys's 'setundef -zero' before 'write_json'",
                              module_locate(importer->module).text);
        if (is_used && !wire->driven)
            return refuse(importer, NULL, signal, MODULE_UNDRIVEN);
    }
    return true;
}

static bool import_all(Importer *importer)
{
    json_t *cells = json_object_get(importer->module, "cells"), *item;
    if (json_object_size(cells) > NETLIST_MOST_CELLS)
        return fail_input(importer->error, "%zu gates and registers is over the limit of %d",
                          json_object_size(cells), NETLIST_MOST_CELLS);
    import_initial_values(importer);
    note_outputs(importer);
    const char *name;
    json_object_foreach (cells, name, item)
        if (!import_cell(importer, item))
            return false;
    if (importer->has_clock && wire_of(importer, importer->clock)->driven)
        return refuse(importer, importer->clocked, importer->clock,
                      "the clock %s is made by logic; clock registers from an input, with enables");
    json_object_foreach (json_object_get(importer->module, "ports"), name, item)
        if (!import_port(importer, name, item))
            return false;
    if (importer->has_clock && wire_of(importer, importer->clock)->used)
        return refuse(importer, NULL, importer->clock,
                      "the clock %s is also used as data, and a circuit has no wire for it");
    if (!importer->netlist->outputs.count)
        return fail_input(importer->error, "%sthe top module has no output",
                          module_locate(importer->module).text);
    return check_drivers(importer) && check_loops(importer);
}

bool import_module(const json_t *module, Netlist *netlist, Error *error)
{
    *netlist = (Netlist){0};
    Importer importer = {module, netlist, .error = error};
    for (; netlist->signals < SIGNAL_CONSTANTS; netlist->signals++)
        ARRAY_PUSH(importer.wires, (Wire){-1, .driven = true});
    const bool imported = import_all(&importer);
    map_free(&importer.numbers);
    ARRAY_FREE(importer.wires);
    return imported;
}

bool import_is_ready(const json_t *module)
{
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        const CellKind kind = cell_type(module_text(cell, "type")).kind;
        if (kind == CELL_KIND_OTHER || kind == CELL_KIND_ASYNCHRONOUS)
            return false;
    }
    return true;
}
