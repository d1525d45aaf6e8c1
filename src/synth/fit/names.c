#include "synth/fit/names.h"

#include "logic/labels.h"

typedef struct {
    const Schematic *schematic;
    const GatePlan *plan;
    const Netlist *netlist;
    const Logic *logic;
    Circuit *circuit;
    uint32_t *regions; // by label, plus one
    Error *error;
} Recorder;

static Tap find_tap(const Recorder *recorder, Literal literal)
{
    const Literal image = literal_image(recorder->netlist->images.items, literal);
    if (!literal_node(image))
        return (Tap){image ? TAP_ONE : TAP_ZERO};
    const uint32_t pin = draft_pin(recorder->schematic, recorder->plan,
                                   recorder->plan->images[gate_of_literal(image)]);
    return (Tap){literal_is_inverted(image) ? TAP_NO_HEAD : TAP_HEAD,
                 pin_position(recorder->schematic, pin),
                 (uint32_t)pin_time(recorder->schematic, pin)};
}

static bool record_signal(const Recorder *recorder, const Net *net)
{
    ARRAY(Tap) taps = {0};
    for (size_t i = 0; i < net->bits.count; i++)
        ARRAY_PUSH(taps, find_tap(recorder, net->bits.items[i]));
    const bool recorded = debug_add_signal(&recorder->circuit->debug, net->name, net->left,
                                           net->right, taps.items, recorder->error);
    ARRAY_FREE(taps);
    return recorded;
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
    DebugInfo *debug = &recorder->circuit->debug;
    const Label *names = label ? &recorder->logic->labels.items[label - 1] : &(Label){"", ""};
    if (!recorder->regions[label]) {
        if (!debug_add_region(debug, names->module, names->signal, recorder->error))
            return false;
        recorder->regions[label] = (uint32_t)debug->regions.count;
    }
    return ARRAY_TRY_PUSH(debug->marks, recorder->error,
                          (RegionMark){at, recorder->regions[label] - 1});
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

static bool record_regions(const Recorder *recorder)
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
    const Recorder recorder = {schematic, plan,
                               netlist,   logic,
                               circuit,   memory_zeroed(logic->labels.count + 1, sizeof(uint32_t)),
                               error};
    bool recorded = !logic->labels.count || record_regions(&recorder);
    for (size_t i = 0; i < logic->nets.count && recorded; i++)
        recorded = record_signal(&recorder, &logic->nets.items[i]);
    free(recorder.regions);
    return recorded;
}
