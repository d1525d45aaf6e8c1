#include "cli/commands/play/machine.h"

#include "circuit/controls.h"
#include "circuit/ports.h"

#include <inttypes.h>

enum {
    MOST_TEXT = 1 << 20, // bytes, after which the older half is forgotten
    CYCLES_A_BATCH = 1 << 16,
};

// A bus stands where its most significant bit does.
static void add_output(Machine *machine, uint32_t port, const Bus *bus)
{
    const Circuit *circuit = machine->circuit;
    if (bus && bus_port(circuit, bus, 0) != port)
        return;
    MachineOutput output = {text_copy(bus ? bus->name : circuit->ports.items[port].name)};
    ARRAY_PUSH(output.ports, port);
    for (uint32_t place = 1; bus && place < bus_width(bus); place++)
        ARRAY_PUSH(output.ports, (uint32_t)bus_port(circuit, bus, place));
    ARRAY_PUSH(machine->outputs, output);
}

static bool list_outputs(Machine *machine, Error *error)
{
    const Ports *ports = &machine->circuit->ports;
    const bool has_directions = ports_have_directions(ports);
    PortBuses buses;
    bool listed = port_buses_create(&buses, machine->circuit, error);
    for (uint32_t i = 0; i < ports->count && listed; i++) {
        if (!port_faces(&ports->items[i], has_directions, PORT_OUT))
            continue;
        add_output(machine, i, buses.of_port[i]);
        listed = sim_watch(machine->sim, i, 0, error);
    }
    port_buses_free(&buses);
    return listed;
}

// The outputs fire together, so the last cycle's generations hold one value of each.
static char *read_output(const Machine *machine, const MachineOutput *output)
{
    const uint64_t now = sim_generation(machine->sim);
    const uint64_t since = now - MIN(now, machine->period - 1);
    char *bits = memory_zeroed(output->ports.count + 1, 1);
    uint64_t value = 0;
    for (size_t place = 0; place < output->ports.count; place++) {
        const bool fired =
            trace_fired(sim_trace(machine->sim, output->ports.items[place]), since, now);
        bits[place] = fired ? '1' : '0';
        value = value << 1 | fired;
    }
    char *text = output->ports.count > BUS_MOST_PORTS ? memory_format("0b%s", bits)
                                                      : memory_format("%" PRIu64, value);
    free(bits);
    return text;
}

static void read_outputs(const Machine *machine)
{
    for (size_t i = 0; i < machine->outputs.count; i++) {
        MachineOutput *output = &machine->outputs.items[i];
        free(output->value);
        output->value = read_output(machine, output);
    }
}

// Reading a probe does not need the engine to write out all its cells.
static bool look_at_pixels(const Machine *machine, Error *error)
{
    const Panel *panel = &machine->circuit->debug.panel;
    const uint64_t now = sim_generation(machine->sim);
    for (size_t i = 0; i < panel->pixels.count; i++) {
        Cell cell;
        if (!sim_cell(machine->sim, panel->pixels.items[i].probe, &cell, error))
            return false;
        if (cell == CELL_HEAD || cell == CELL_TAIL)
            machine->dark_from[i] = now + PIXEL_PERIOD - (cell == CELL_TAIL);
        machine->lit[i] = now < machine->dark_from[i];
    }
    return true;
}

bool machine_create(Machine *machine, Circuit *circuit, SimOptions options, TextNames text,
                    Error *error)
{
    const Panel *panel = &circuit->debug.panel;
    *machine = (Machine){.period = timing_period(&circuit->timing),
                         .lit = memory_zeroed(panel->pixels.count + 1, sizeof(bool)),
                         .dark_from = memory_zeroed(panel->pixels.count + 1, sizeof(uint64_t))};
    for (size_t i = 0; i < panel->pixels.count; i++) {
        ARRAY_PUSH(machine->probes.taps, (Tap){TAP_HEAD, panel->pixels.items[i].probe});
        machine->lit[i] = pixel_is_lit(circuit, &panel->pixels.items[i]);
        machine->dark_from[i] = machine->lit[i] ? circuit->generation + PIXEL_PERIOD : 0;
    }
    options.probes_ports = true;
    options.tapped = &machine->probes;
    machine->sim = sim_create(circuit, &options, error);
    if (!machine->sim)
        return false;
    machine->circuit = sim_layout(machine->sim);
    if (!list_outputs(machine, error) ||
        !text_output_find(machine->circuit, text, &machine->printer, error))
        return false;
    read_outputs(machine);
    return true;
}

void machine_free(Machine *machine)
{
    for (size_t i = 0; i < machine->outputs.count; i++) {
        free(machine->outputs.items[i].name);
        free(machine->outputs.items[i].value);
        ARRAY_FREE(machine->outputs.items[i].ports);
    }
    ARRAY_FREE(machine->outputs);
    ARRAY_FREE(machine->text);
    sim_destroy(machine->sim);
    debug_free(&machine->probes);
    keypad_free(&machine->keypad);
    free(machine->lit);
    free(machine->dark_from);
}

static void read_text(Machine *machine)
{
    const Signal *bus = &machine->printer.bus;
    const Trace *strobe = sim_trace(machine->sim, machine->printer.strobe);
    for (uint64_t i = trace_count_before(strobe, machine->text_since); i < trace_total(strobe);
         i++) {
        const uint64_t generation = trace_firing(strobe, i);
        uint32_t byte = 0;
        for (uint32_t place = 0; place < bus->width; place++)
            byte = byte << 1 |
                   trace_fired(sim_trace(machine->sim, bus->ports[place]), generation, generation);
        if (machine->text.count == MOST_TEXT) {
            machine->text.count /= 2;
            memcpy(machine->text.items, machine->text.items + MOST_TEXT / 2, MOST_TEXT / 2);
        }
        if (byte != '\r')
            ARRAY_PUSH(machine->text, byte == '\t' ? ' ' : (char)byte);
    }
    machine->text_since = sim_generation(machine->sim) + 1;
}

static bool run_to(Machine *machine, uint64_t target, Error *error)
{
    if (!keypad_advance(&machine->keypad, machine->sim, target, error))
        return false;
    if (machine->printer.bus.width)
        read_text(machine);
    return true;
}

// A look sees an electron in two generations, as a head and as a tail, so three looks span a
// period.
bool machine_advance(Machine *machine, uint64_t target, Error *error)
{
    Sim *sim = machine->sim;
    while ((target - sim_generation(sim)) / machine->period > 2 * (uint64_t)CYCLES_A_BATCH) {
        if (!run_to(machine, sim_generation(sim) + CYCLES_A_BATCH * machine->period, error))
            return false;
        sim_clear_traces(sim);
    }
    if (target - sim_generation(sim) >= machine->period)
        sim_clear_traces(sim);
    for (uint64_t early = PIXEL_PERIOD; early;) {
        early -= 2;
        if (!run_to(machine, MAX(target - MIN(early, target), sim_generation(sim)), error) ||
            !look_at_pixels(machine, error))
            return false;
    }
    read_outputs(machine);
    return true;
}
