#include "synth/fit/names.h"

#include "logic/labels.h"
#include "synth/origins.h"

typedef struct {
    const Schematic *schematic;
    const GatePlan *plan;
    const Logic *logic;
    Circuit *circuit;
    Error *error;
} Recorder;

static Tap locate_gate(const void *context, uint32_t gate)
{
    const Recorder *recorder = context;
    const uint32_t pin =
        draft_pin(recorder->schematic, recorder->plan, recorder->plan->images[gate]);
    return (Tap){TAP_HEAD, pin_position(recorder->schematic, pin),
                 (uint32_t)pin_time(recorder->schematic, pin)};
}

// An output port belongs with its driver.
static uint32_t label_of(const Recorder *recorder, const Component *component)
{
    const Schematic *schematic = recorder->schematic;
    const size_t number = (size_t)(component - schematic->components.items);
    if (component->kind == COMPONENT_PART)
        return recorder->plan->gates.items[number + recorder->plan->gates.count - schematic->parts]
            .label;
    if (component->kind == COMPONENT_INPUT)
        return labels_get(recorder->logic,
                          literal_node(recorder->logic->inputs.items[number - schematic->parts]));
    if (!component->links.count)
        return 0;
    return label_of(
        recorder, pin_component(schematic, schematic->links.items[component->links.items[0]].from));
}

static bool mark(const Recorder *recorder, Vec3 at, uint32_t label)
{
    return ARRAY_TRY_PUSH(recorder->circuit->debug.marks, recorder->error, (RegionMark){at, label});
}

// Wire belongs with its driver, so regions meet where a link reaches a pin.
static bool mark_link_end(const Recorder *recorder, const Link *link)
{
    const Schematic *schematic = recorder->schematic;
    const Component *sink = pin_component(schematic, link->to);
    const uint32_t label = label_of(recorder, pin_component(schematic, link->from));
    if (label == label_of(recorder, sink))
        return true;
    const Vec3 port = pin_position(schematic, link->to);
    bool marked = mark(recorder, port, label_of(recorder, sink));
    for (int32_t i = 0; i < AROUND && marked; i++) {
        const Vec3 at = vec3_add(port, vec3_around(i));
        if (circuit_get(recorder->circuit, at) != CELL_EMPTY &&
            circuit_get(sink->circuit, vec3_subtract(at, sink->at)) == CELL_EMPTY)
            marked = mark(recorder, at, label);
    }
    return marked;
}

static bool mark_borders(const Recorder *recorder)
{
    const Schematic *schematic = recorder->schematic;
    bool recorded = true;
    for (size_t i = 0; i < schematic->links.count && recorded; i++)
        recorded = mark_link_end(recorder, &schematic->links.items[i]);
    for (uint32_t pin = 0; pin < schematic->pins.count && recorded; pin++) {
        const Component *component = pin_component(schematic, pin);
        if (component->kind != COMPONENT_PART ||
            schematic->pins.items[pin].port->direction == PORT_OUT)
            recorded = mark(recorder, pin_position(schematic, pin), label_of(recorder, component));
    }
    return recorded;
}

bool fit_record_names(const Schematic *schematic, const GatePlan *plan, const Netlist *netlist,
                      const Logic *logic, Circuit *circuit, Error *error)
{
    const Recorder recorder = {schematic, plan, logic, circuit, error};
    return (!logic->labels.count || mark_borders(&recorder)) &&
           origins_record_regions(&circuit->debug, logic, error) &&
           origins_record_signals(&circuit->debug, logic, netlist, locate_gate, &recorder, error);
}
