#include "synth/design/resolve.h"

#include "circuit/signal.h"

#include <inttypes.h>

#define NO_PIN UINT32_MAX

typedef struct {
    Schematic *schematic;
    Names part_names; // in the components' order
    Error *error;
} Resolver;

// One pin, or those of a bus from its lowest bit up. A bit that has no port is NO_PIN.
typedef struct {
    uint32_t pins[BUS_MOST_PORTS];
    uint32_t width;
    bool is_bus, is_recorded;
    Bus bus;
} Bundle;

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
        added = schematic_add_terminal(
            schematic, line->kind == LINE_INPUT ? COMPONENT_INPUT : COMPONENT_OUTPUT,
            like->is_bus ? numbered : name, line->line, resolver->error);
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
    for (size_t i = 0; i < MIN(ports->count, 40); i++)
        error_append(resolver->error, " %s", ports->items[i].name);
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
    const size_t part = names_find_span(&resolver->part_names, span_take_until(&port, "."));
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
    schematic_add_link(schematic, (Link){from, to, line->line, line->delay});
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

static bool resolve(Resolver *resolver)
{
    const Design *design = resolver->schematic->design;
    // Inputs come first, since links may start at them.
    for (LinkKind kind = LINE_INPUT; kind <= LINE_OUTPUT; kind++) {
        for (size_t i = 0; i < design->links.count; i++) {
            const LinkLine *line = &design->links.items[i];
            if (line->kind == kind && !resolve_line(resolver, line))
                return design_blame(design, line->line, resolver->error);
        }
    }
    warn_of_missing_link(resolver->schematic);
    return schematic_place_terminals(resolver->schematic, &design->places, resolver->error);
}

bool resolve_design(Schematic *schematic, const Design *design, PartLoader *load, void *context,
                    Strings *warnings, Error *error)
{
    *schematic = (Schematic){design,
                             .warnings = warnings,
                             .parts = design->parts.count,
                             .within = design->within_line ? &design->within : NULL,
                             .hull = (uint32_t)design->hull,
                             .hull_name = design->inside,
                             .has_coordinates = design_first_coordinate(design) || design->inside ||
                                                design->places.count};
    Resolver resolver = {schematic, .error = error};
    const bool resolved =
        parts_add(schematic, load, context, &resolver.part_names, error) && resolve(&resolver);
    names_free(&resolver.part_names);
    return resolved;
}
