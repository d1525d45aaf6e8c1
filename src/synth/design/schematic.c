#include "synth/design/schematic.h"

#include "circuit/ports.h"
#include "circuit/signal.h"
#include "synth/design/displays.h"

#include <inttypes.h>

#define NO_PIN UINT32_MAX

enum {
    MOST_PART_CELLS = 50 * 1000 * 1000
};

typedef struct {
    Schematic *schematic;
    Names part_names; // in the components' order
    Names keys;
    Circuit **sources; // in the keys' order
    uint64_t cells;
    Timing others; // that suits all the parts but the displays
    Error *error;
} Resolver;

// One pin, or those of a bus from its lowest bit up. A bit that has no port is NO_PIN.
typedef struct {
    uint32_t pins[BUS_MOST_PORTS];
    uint32_t width;
    bool is_bus, is_recorded;
    Bus bus;
} Bundle;

void schematic_warn(const Schematic *schematic, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    strings_add(schematic->warnings, "%s:%" PRIu64 ": %s", schematic->design->path, line, text);
    free(text);
}

static bool add_pin(Resolver *resolver, const char *name, const Port *port)
{
    Schematic *schematic = resolver->schematic;
    if (names_find(&schematic->pin_names, name) != NAME_MISSING)
        return fail_input(resolver->error, "the name '%s' is given twice", name);
    if (!names_add(&schematic->pin_names, name, resolver->error))
        return false;
    return ARRAY_TRY_PUSH(schematic->pins, resolver->error,
                          (Pin){(uint32_t)schematic->components.count - 1, port});
}

// Takes over the component's circuit.
static bool add_component(Resolver *resolver, Component component)
{
    Schematic *schematic = resolver->schematic;
    component.first_pin = (uint32_t)schematic->pins.count;
    ARRAY_PUSH(schematic->components, component);
    bool added = true;
    for (size_t i = 0; i < component.circuit->ports.count && added; i++) {
        const Port *port = &component.circuit->ports.items[i];
        char *name = component.part ? memory_format("%s.%s", component.part->name, port->name)
                                    : memory_format("%s", port->name);
        added = add_pin(resolver, name, port);
        free(name);
    }
    return added;
}

static const Circuit *load_once(Resolver *resolver, const PartLine *part, PartLoader *load,
                                void *context)
{
    const size_t known = names_find(&resolver->keys, part->key);
    if (known != NAME_MISSING)
        return resolver->sources[known];
    if (!names_add(&resolver->keys, part->key, resolver->error))
        return NULL;
    Circuit *source = load(context, part, resolver->error);
    resolver->sources[resolver->keys.list.count - 1] = source;
    return source;
}

static Circuit *shape_part(const PartLine *part, const Circuit *source, Error *error)
{
    Box box = box_of_size(source->size);
    if (part->cropped)
        box = box_overlap(box, part->crop);
    const Box filled = box_overlap(box, circuit_voxel_bounds(source));
    if (box_is_empty(filled)) {
        error_set(error, ERROR_INPUT, "the part is empty; %s is %dx%dx%d", part->label,
                  XYZ(source->size));
        return NULL;
    }
    // Empty margins matter only to `at`.
    Circuit *circuit =
        circuit_transform(source, part->fixed ? box : filled, part->orientation, error);
    if (circuit && part->quiet)
        circuit_clear_electrons(circuit);
    return circuit;
}

// Where room is short, that is, and the part is not meant to be seen from one side.
static bool may_turn(const Design *design, const PartLine *part, const Circuit *source)
{
    return design->within_line && !part->is_turned && !source->debug.panel.displays.count &&
           !circuit_census(source).scenery;
}

// `source` is NULL if it could not be had.
static bool add_shaped(Resolver *resolver, const PartLine *part, const Circuit *source)
{
    Error *error = resolver->error;
    if (!source)
        return false;
    const Census census = circuit_census(source);
    resolver->cells += census_wire(census) + census.scenery;
    if (resolver->cells > MOST_PART_CELLS)
        return fail_input(error, "the parts are over the limit of %d cells", MOST_PART_CELLS);
    Circuit *circuit = shape_part(part, source, error);
    return circuit &&
           add_component(
               resolver,
               (Component){COMPONENT_PART, part->line, part, circuit, .is_fixed = part->fixed,
                           .may_turn = may_turn(resolver->schematic->design, part, source),
                           .at = part->at});
}

static bool add_part(Resolver *resolver, const PartLine *part, PartLoader *load, void *context)
{
    Error *error = resolver->error;
    if (names_find(&resolver->part_names, part->name) != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice", part->name);
    if (!names_add(&resolver->part_names, part->name, error))
        return false;
    if (!part->is_display)
        return add_shaped(resolver, part, load_once(resolver, part, load, context));
    Circuit *display = displays_draw(resolver->schematic->design, part, resolver->others, error);
    const bool added = add_shaped(resolver, part, display);
    circuit_destroy(display);
    return added;
}

static bool add_terminal(Resolver *resolver, const LinkLine *line, const char *name)
{
    Circuit *cell = circuit_create(vec3(1, 1, 1));
    circuit_set(cell, vec3(0, 0, 0), CELL_CONDUCTOR);
    if (!circuit_check(cell, resolver->error) ||
        !ports_place(cell, name, vec3(0, 0, 0), resolver->error)) {
        circuit_destroy(cell);
        return false;
    }
    const bool is_input = line->kind == LINE_INPUT;
    ports_direct(cell, name, is_input ? PORT_IN : PORT_OUT);
    return add_component(resolver, (Component){is_input ? COMPONENT_INPUT : COMPONENT_OUTPUT,
                                               line->line, .circuit = cell});
}

// The design's bus has the range of the part's.
static bool add_terminals(Resolver *resolver, const LinkLine *line, const char *name,
                          const Bundle *like, Bundle *terminals)
{
    Schematic *schematic = resolver->schematic;
    *terminals = *like;
    terminals->bus = (Bus){name, like->bus.left, like->bus.right};
    bool added =
        !like->is_recorded || ARRAY_TRY_PUSH(schematic->buses, resolver->error, terminals->bus);
    for (uint32_t bit = 0; bit < like->width && added; bit++) {
        if (like->pins[bit] == NO_PIN)
            continue;
        char *numbered = bus_port_name(&terminals->bus, like->width - 1 - bit);
        terminals->pins[bit] = (uint32_t)schematic->pins.count;
        added = add_terminal(resolver, line, like->is_bus ? numbered : name);
        free(numbered);
    }
    return added;
}

static bool fail_unknown_port(const Resolver *resolver, const char *name, const Component *owner)
{
    const Names *names = &resolver->schematic->pin_names;
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < names->list.count; i++)
        suggestion_consider(&suggestion, names->list.items[i]);
    if (!owner)
        return fail_input(resolver->error, "unknown port '%s'%s", name,
                          *suggestion.hint ? suggestion.hint : "; write PART.PORT");
    const Ports *ports = &owner->circuit->ports;
    error_set(resolver->error, ERROR_INPUT, "unknown port '%s'; %s has%s", name, owner->part->name,
              ports->count ? ":" : " none, so give it some with --port NAME=X,Y,Z");
    for (size_t i = 0; i < MIN(ports->count, 40); i++) {
        error_append(resolver->error, " ");
        error_append(resolver->error, ports->items[i].name);
    }
    return false;
}

static bool find_bundle(const Resolver *resolver, const char *name, Bundle *bundle)
{
    const Schematic *schematic = resolver->schematic;
    const size_t pin = names_find(&schematic->pin_names, name);
    if (pin != NAME_MISSING) {
        *bundle = (Bundle){{(uint32_t)pin}, 1};
        return true;
    }
    Span port = span_of(name);
    char *part_name = span_copy(span_take_until(&port, "."));
    const size_t part = names_find(&resolver->part_names, part_name);
    free(part_name);
    const Component *owner = part == NAME_MISSING ? NULL : &schematic->components.items[part];
    Bus bus;
    if (!owner || !bus_find(owner->circuit, port.at, &bus))
        return fail_unknown_port(resolver, name, owner);
    Signal signal;
    if (!signal_of_bus(owner->circuit, &bus, &signal, resolver->error))
        return false;
    *bundle =
        (Bundle){.width = signal.width,
                 .is_bus = true,
                 .bus = bus,
                 .is_recorded = names_find(&owner->circuit->bus_names, port.at) != NAME_MISSING};
    for (uint32_t bit = 0; bit < signal.width; bit++) {
        const uint16_t number = signal.ports[signal.width - 1 - bit];
        bundle->pins[bit] = number == SIGNAL_NO_PORT ? NO_PIN : owner->first_pin + number;
    }
    return true;
}

// A link starts at an output of a part or at an input of the design, and ends at the others.
static bool assign_role(const Resolver *resolver, uint32_t number, PortDirection role)
{
    const Schematic *schematic = resolver->schematic;
    Pin *pin = &schematic->pins.items[number];
    const ComponentKind kind = pin_component(schematic, number)->kind;
    const char *name = pin_name(schematic, number);
    const PortDirection direction = pin->port->direction;
    if (direction && (direction == role) != (kind == COMPONENT_PART))
        return fail_input(resolver->error, "%s is an %sput, so no link can %s there", name,
                          direction_name(direction), role == PORT_OUT ? "start" : "end");
    if (pin->role && pin->role != role)
        return fail_input(resolver->error, "links both start and end at %s", name);
    pin->role = role;
    return true;
}

static bool check_undriven(const Resolver *resolver, uint32_t pin)
{
    const Schematic *schematic = resolver->schematic;
    const Indices *links = &pin_component(schematic, pin)->links;
    for (size_t i = 0; i < links->count; i++) {
        const Link *link = &schematic->links.items[links->items[i]];
        if (link->to == pin)
            return fail_input(resolver->error,
                              "%s is driven twice: also by %s, on line %" PRIu64
                              "; join two signals with an 'or' part",
                              pin_name(schematic, pin), pin_name(schematic, link->from),
                              link->line);
    }
    return true;
}

static bool add_link(const Resolver *resolver, const LinkLine *line, uint32_t from, uint32_t to)
{
    Schematic *schematic = resolver->schematic;
    if (schematic->links.count == DESIGN_MOST_LINKS)
        return fail_input(resolver->error, "over the limit of %d links in a design",
                          DESIGN_MOST_LINKS);
    if (!assign_role(resolver, from, PORT_OUT) || !assign_role(resolver, to, PORT_IN) ||
        !check_undriven(resolver, to))
        return false;
    Component *source = pin_component(schematic, from), *sink = pin_component(schematic, to);
    ARRAY_PUSH(source->links, (uint32_t)schematic->links.count);
    if (sink != source)
        ARRAY_PUSH(sink->links, (uint32_t)schematic->links.count);
    ARRAY_PUSH(schematic->links, (Link){from, to, line->line, line->delay, DESIGN_LEAST_DELAY});
    return true;
}

static bool connect_bundles(const Resolver *resolver, const LinkLine *line, const Bundle *from,
                            const Bundle *to, const char *to_name)
{
    if (from->width != to->width)
        return fail_input(resolver->error, "%s has %u bit%s, and %s has %u", line->from,
                          from->width, text_plural(from->width), to_name, to->width);
    for (uint32_t bit = 0; bit < from->width; bit++) {
        if ((from->pins[bit] == NO_PIN) != (to->pins[bit] == NO_PIN))
            return fail_input(resolver->error,
                              "bit %u of %s has no port; link the others one by one", bit,
                              from->pins[bit] == NO_PIN ? line->from : to_name);
        if (from->pins[bit] != NO_PIN && !add_link(resolver, line, from->pins[bit], to->pins[bit]))
            return false;
    }
    return true;
}

static bool resolve_line(Resolver *resolver, const LinkLine *line)
{
    Bundle from = {0}, to = {0};
    if (line->kind != LINE_INPUT && !find_bundle(resolver, line->from, &from))
        return false;
    for (size_t i = 0; i < line->to.count; i++) {
        const char *name = line->to.items[i];
        const bool found = line->kind == LINE_OUTPUT
                               ? add_terminals(resolver, line, name, &from, &to)
                               : find_bundle(resolver, name, &to);
        if (!found)
            return false;
        if (line->kind == LINE_INPUT && !i &&
            !add_terminals(resolver, line, line->from, &to, &from))
            return false;
        if (!connect_bundles(resolver, line, &from, &to, name))
            return false;
    }
    return true;
}

// The first port that faces this way and has no link; or NO_PIN.
static uint32_t find_open_pin(const Schematic *schematic, const Component *part,
                              PortDirection direction)
{
    for (uint32_t i = 0; i < part->circuit->ports.count; i++) {
        const Pin *pin = &schematic->pins.items[part->first_pin + i];
        if (pin->port->direction == direction && !pin->role)
            return part->first_pin + i;
    }
    return NO_PIN;
}

static bool is_read(const Schematic *schematic, const Component *part)
{
    for (size_t i = 0; i < part->links.count; i++)
        if (pin_component(schematic, schematic->links.items[part->links.items[i]].from) == part)
            return true;
    return false;
}

// An open input is a plain 0, and a part that feeds nothing may be a display. But where such a part
// is beside another that waits for an input, the link between them has probably been forgotten.
static void warn_of_missing_link(const Schematic *schematic)
{
    uint32_t unread = NO_PIN, undriven = NO_PIN;
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        const Component *part = &schematic->components.items[i];
        if (is_read(schematic, part))
            undriven = MIN(undriven, find_open_pin(schematic, part, PORT_IN));
        else if (part->links.count)
            unread = MIN(unread, find_open_pin(schematic, part, PORT_OUT));
    }
    if (unread != NO_PIN && undriven != NO_PIN)
        schematic_warn(schematic, pin_component(schematic, unread)->line,
                       "nothing reads %s, and nothing drives %s; is a link missing?",
                       pin_name(schematic, unread), pin_name(schematic, undriven));
}

static bool resolve(Resolver *resolver, PartLoader *load, void *context)
{
    const Design *design = resolver->schematic->design;
    for (size_t i = 0; i < design->parts.count; i++) {
        const PartLine *part = &design->parts.items[i];
        if (part->is_display)
            continue;
        const Circuit *source = load_once(resolver, part, load, context);
        if (!source)
            return design_blame(design, part->line, resolver->error);
        displays_follow(&resolver->others, &source->timing);
    }
    for (size_t i = 0; i < design->parts.count; i++)
        if (!add_part(resolver, &design->parts.items[i], load, context))
            return design_blame(design, design->parts.items[i].line, resolver->error);
    // Inputs come first, since links may start at them.
    for (LinkKind kind = LINE_INPUT; kind <= LINE_OUTPUT; kind++) {
        for (size_t i = 0; i < design->links.count; i++) {
            const LinkLine *line = &design->links.items[i];
            if (line->kind == kind && !resolve_line(resolver, line))
                return design_blame(design, line->line, resolver->error);
        }
    }
    warn_of_missing_link(resolver->schematic);
    return true;
}

bool schematic_create(Schematic *schematic, const Design *design, PartLoader *load, void *context,
                      Strings *warnings, Error *error)
{
    *schematic = (Schematic){design, .warnings = warnings, .parts = design->parts.count,
                             .room_line = design->within_line,
                             .coordinate_line = design_first_coordinate(design)};
    Resolver resolver = {schematic,
                         .sources = memory_zeroed(design->parts.count + 1, sizeof(Circuit *)),
                         .others.of[TIMING_CYCLE] = PIXEL_PERIOD, .error = error};
    const bool resolved = resolve(&resolver, load, context);
    for (size_t i = 0; i < resolver.keys.list.count; i++)
        circuit_destroy(resolver.sources[i]);
    free(resolver.sources);
    names_free(&resolver.keys);
    names_free(&resolver.part_names);
    return resolved;
}

void schematic_free(Schematic *schematic)
{
    for (size_t i = 0; i < schematic->components.count; i++) {
        circuit_destroy(schematic->components.items[i].circuit);
        ARRAY_FREE(schematic->components.items[i].links);
    }
    ARRAY_FREE(schematic->components);
    ARRAY_FREE(schematic->pins);
    names_free(&schematic->pin_names);
    ARRAY_FREE(schematic->links);
    ARRAY_FREE(schematic->buses);
    ARRAY_FREE(schematic->order);
}

Box schematic_bounds(const Schematic *schematic)
{
    Box all = box_empty();
    for (size_t i = 0; i < schematic->components.count; i++)
        all = box_union(all, component_box(&schematic->components.items[i]));
    return all;
}

int64_t schematic_return_time(const Schematic *schematic)
{
    int64_t longest = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        if (link->return_time)
            longest = MAX(longest, 2 * link->least_delay + link->return_time);
    }
    return longest;
}
