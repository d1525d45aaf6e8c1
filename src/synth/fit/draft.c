#include "synth/fit/draft.h"

#include "synth/design/escape.h"

enum {
    MOST_FREE_REGISTERS = 16
};

typedef struct {
    Schematic *schematic;
    const GatePlan *plan;
    Circuit *cells[FIT_KINDS];
    uint32_t first_pins[FIT_KINDS]; // of the first gate of each kind, plus one
    Error *error;
} Drafter;

static bool add_backdrop(const Drafter *drafter, const Circuit *circuit)
{
    Circuit *copy = circuit_copy(circuit, drafter->error);
    return copy &&
           schematic_add_component(drafter->schematic,
                                   (Component){COMPONENT_PART, .circuit = copy, .is_fixed = true},
                                   "", drafter->error);
}

// A register's time is that of its output, so its input has been a head just before.
static void describe_pins(Drafter *drafter, FitKind kind)
{
    const Component *gate = ARRAY_LAST(drafter->schematic->components);
    Pin *all = drafter->schematic->pins.items;
    const int64_t latency = (int64_t)gate->circuit->timing.of[TIMING_LATENCY];
    for (uint32_t i = 0; i < gate->circuit->ports.count; i++) {
        Pin *pin = &all[gate->first_pin + i];
        pin->lag = (pin->port->direction == PORT_OUT ? latency : 0) -
                   (fit_is_register(kind) ? latency : 0);
        pin->facing = drafter->first_pins[kind]
                          ? all[drafter->first_pins[kind] - 1 + i].facing
                          : escape_choose_facing(gate->circuit, pin->port->at);
    }
    drafter->first_pins[kind] = gate->first_pin + 1;
}

// A register that starts empty may have any time, which shortens the cycle. But a proof finds its
// way through many registers only if each holds its value as a cycle starts.
static bool starts_at_zero(const GatePlan *plan, FitKind kind)
{
    return kind == FIT_SET_REGISTER ||
           (kind == FIT_REGISTER && plan->registers > MOST_FREE_REGISTERS);
}

static bool add_gate(Drafter *drafter, uint32_t number)
{
    const FitKind kind = drafter->plan->gates.items[number].kind;
    if (!drafter->cells[kind])
        drafter->cells[kind] = fit_cell_draw(kind, drafter->error);
    Circuit *copy =
        drafter->cells[kind] ? circuit_copy(drafter->cells[kind], drafter->error) : NULL;
    // No Verilog name has a blank.
    char name[32];
    snprintf(name, sizeof name, "gate %u", number);
    if (!copy ||
        !schematic_add_component(drafter->schematic,
                                 (Component){COMPONENT_PART, .circuit = copy, .may_turn = true,
                                             .starts_at_zero = starts_at_zero(drafter->plan, kind)},
                                 name, drafter->error))
        return false;
    describe_pins(drafter, kind);
    return true;
}

static bool add_terminals(const Drafter *drafter, ComponentKind kind, const Strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!schematic_add_terminal(drafter->schematic, kind, names->items[i], 0, drafter->error))
            return false;
    return true;
}

static void add_link(const Drafter *drafter, Feed feed, Link link)
{
    if (!feed.kind)
        return;
    link.from = draft_pin(drafter->schematic, drafter->plan, feed);
    link.strand = feed.strand;
    schematic_add_link(drafter->schematic, link);
}

static void add_links(const Drafter *drafter)
{
    const Schematic *schematic = drafter->schematic;
    const GatePlan *plan = drafter->plan;
    for (uint32_t i = 0; i < plan->gates.count; i++) {
        const PlannedGate *gate = &plan->gates.items[i];
        const bool is_stored = fit_is_register(gate->kind);
        for (uint32_t pin = 0; pin < 2; pin++)
            add_link(drafter, gate->inputs[pin],
                     (Link){.to = draft_gate(schematic, plan, i)->first_pin + pin,
                            .closes_loop = is_stored,
                            .is_stored = is_stored});
    }
    const Component *outputs = ARRAY_LAST(schematic->components) + 1 - plan->outputs.count;
    for (size_t i = 0; i < plan->outputs.count; i++) {
        const Feed *feeds = plan->outputs.items[i].feeds;
        for (size_t k = 0; k < 2; k++)
            add_link(drafter, feeds[k],
                     (Link){.to = outputs[i].first_pin,
                            .return_time = feeds[1].kind ? DIODE_RECOVERY : 0});
    }
}

// The inputs come first, and the rest are in order already.
static void put_in_order(Schematic *schematic)
{
    for (int32_t is_input = 1; is_input >= 0; is_input--)
        for (uint32_t i = 0; i < schematic->components.count; i++)
            if ((schematic->components.items[i].kind == COMPONENT_INPUT) == is_input)
                ARRAY_PUSH(schematic->order, i);
}

static bool add_components(Drafter *drafter, const Logic *logic, const Fitting *fitting)
{
    Schematic *schematic = drafter->schematic;
    if ((fitting->hull && !add_backdrop(drafter, fitting->hull)) ||
        (fitting->other_parts && !add_backdrop(drafter, fitting->other_parts)))
        return false;
    for (uint32_t i = 0; i < drafter->plan->gates.count; i++)
        if (!add_gate(drafter, i))
            return false;
    schematic->parts = schematic->components.count;
    return add_terminals(drafter, COMPONENT_INPUT, &logic->input_names) &&
           add_terminals(drafter, COMPONENT_OUTPUT, &logic->output_names);
}

bool draft_schematic(Schematic *schematic, const GatePlan *plan, const Logic *logic,
                     const Fitting *fitting, Error *error)
{
    schematic->hull = fitting->hull != NULL;
    schematic->hull_name = fitting->hull_name;
    schematic->has_coordinates = fitting->hull || fitting->within || fitting->places->count;
    schematic->is_part = fitting->other_parts != NULL;
    schematic->cycle_step = plan->registers ? FIT_SPACING : 0;
    Drafter drafter = {schematic, plan, .error = error};
    const bool drafted = add_components(&drafter, logic, fitting) &&
                         schematic_place_terminals(schematic, fitting->places, error);
    for (size_t kind = 0; kind < FIT_KINDS; kind++)
        circuit_destroy(drafter.cells[kind]);
    if (drafted) {
        add_links(&drafter);
        put_in_order(schematic);
    }
    return drafted;
}
