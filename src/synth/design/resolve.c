#include "synth/design/resolve.h"

#include "circuit/signal.h"
#include "synth/design/displays.h"
#include "synth/design/surroundings.h"

#include <inttypes.h>

#define NO_PIN UINT32_MAX

enum {
    MOST_PART_CELLS = 50 * 1000 * 1000
};

typedef struct {
    Schematic *schematic;
    PartLoader *load;
    void *context;
    Names part_names; // in the components' order
    Names keys;
    Circuit **sources; // in the keys' order
    Circuit **fitted;  // of each part: its circuit as it lies in the hull, or NULL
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

// `is_fitted` may be NULL if there is no fitting.
static Circuit *load_part(const Resolver *resolver, const PartLine *part, const Fitting *fitting,
                          bool *is_fitted)
{
    return resolver->load(resolver->context, part, fitting, is_fitted, resolver->error);
}

static bool remember(Resolver *resolver, const PartLine *part, Circuit *source)
{
    if (names_find(&resolver->keys, part->key) != NAME_MISSING) {
        circuit_destroy(source);
        return true;
    }
    resolver->sources[resolver->keys.list.count] = source;
    if (names_add(&resolver->keys, part->key, resolver->error))
        return true;
    circuit_destroy(source);
    return false;
}

static const Circuit *source_of(const Resolver *resolver, const PartLine *part)
{
    const Circuit *fitted = resolver->fitted[part - resolver->schematic->design->parts.items];
    return fitted ? fitted : resolver->sources[names_find(&resolver->keys, part->key)];
}

static bool load_once(Resolver *resolver, const PartLine *part)
{
    if (names_find(&resolver->keys, part->key) != NAME_MISSING)
        return true;
    Circuit *source = load_part(resolver, part, NULL, NULL);
    return source && remember(resolver, part, source);
}

// Empty margins matter only to a part that keeps its coordinates.
static Circuit *shape_part(const PartLine *part, const Circuit *source, bool is_fixed, Error *error)
{
    Circuit *bare = part->is_bare ? fitting_strip(source, vec3(0, 0, 0), error) : NULL;
    if (part->is_bare && !(source = bare))
        return NULL;
    Box box = box_of_size(source->size);
    if (part->cropped)
        box = box_overlap(box, part->crop);
    const Box filled = box_overlap(box, circuit_voxel_bounds(source));
    Circuit *circuit = NULL;
    if (box_is_empty(filled))
        error_set(error, ERROR_INPUT, "the part %s; %s is %dx%dx%d",
                  bare ? "has no scenery" : "is empty", part->label, XYZ(source->size));
    else
        circuit = circuit_transform(source, is_fixed ? box : filled, part->orientation, error);
    if (circuit && part->quiet)
        circuit_clear_electrons(circuit);
    circuit_destroy(bare);
    return circuit;
}

// Where room is short, that is, and the part is not meant to be seen from one side.
static bool may_turn(const Design *design, const PartLine *part, const Circuit *source)
{
    return (design->within_line || design->inside) && !part->is_turned &&
           !source->debug.panel.displays.count && !circuit_census(source).scenery;
}

// `source` is NULL if it could not be had.
static bool add_shaped(Resolver *resolver, const PartLine *part, const Circuit *source)
{
    Error *error = resolver->error;
    const Design *design = resolver->schematic->design;
    if (!source)
        return false;
    const Census census = circuit_census(source);
    resolver->cells += census_wire(census) + census.scenery;
    if (resolver->cells > MOST_PART_CELLS)
        return fail_input(error, "the parts are over the limit of %d cells", MOST_PART_CELLS);
    const bool is_fixed = part->fixed || resolver->fitted[part - design->parts.items];
    const Component component = {COMPONENT_PART,
                                 part->line,
                                 part,
                                 shape_part(part, source, is_fixed, error),
                                 .is_fixed = is_fixed,
                                 .may_turn = may_turn(design, part, source),
                                 .at = part->at};
    return component.circuit &&
           schematic_add_component(resolver->schematic, component, part->name, error);
}

static bool add_part(Resolver *resolver, const PartLine *part)
{
    Error *error = resolver->error;
    if (names_find(&resolver->part_names, part->name) != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice", part->name);
    if (!names_add(&resolver->part_names, part->name, error))
        return false;
    if (!part->is_display)
        return add_shaped(resolver, part, source_of(resolver, part));
    Circuit *display = displays_draw(resolver->schematic->design, part, resolver->others, error);
    const bool added = add_shaped(resolver, part, display);
    circuit_destroy(display);
    return added;
}

static bool may_be_fitted(const Design *design, const PartLine *part)
{
    return design->inside && part_is_verilog(part) && !part->fixed && !part->is_turned &&
           !part->cropped;
}

// The hull comes first. A display's size does not depend on its clock.
static bool survey_fixed_parts(const Resolver *resolver, Surroundings *surroundings)
{
    const Schematic *schematic = resolver->schematic;
    const Design *design = schematic->design;
    for (size_t i = 0; i < design->parts.count; i++) {
        const PartLine *part =
            &design->parts.items[(schematic->hull - 1 + i) % design->parts.count];
        if (!part->fixed)
            continue;
        Circuit *display = part->is_display
                               ? displays_draw(design, part, resolver->others, resolver->error)
                               : NULL;
        const Circuit *source = part->is_display ? display : source_of(resolver, part);
        Circuit *shaped = source ? shape_part(part, source, true, resolver->error) : NULL;
        const bool added =
            shaped &&
            (i || surroundings_create(surroundings, design, shaped, part->at, resolver->error)) &&
            surroundings_add(surroundings, part->name, shaped, part->at, resolver->error);
        circuit_destroy(shaped);
        circuit_destroy(display);
        if (!added)
            return design_blame(design, part->line, resolver->error);
    }
    return true;
}

static bool fit_part(Resolver *resolver, Surroundings *surroundings, const PartLine *part)
{
    Fitting fitting;
    bool is_fitted = false;
    Circuit *circuit = surroundings_fit(surroundings, part, &fitting, resolver->error)
                           ? load_part(resolver, part, &fitting, &is_fitted)
                           : NULL;
    if (!circuit || !is_fitted)
        return circuit && remember(resolver, part, circuit);
    resolver->fitted[part - resolver->schematic->design->parts.items] = circuit;
    return surroundings_add(surroundings, part->name, circuit, vec3(0, 0, 0), resolver->error);
}

static bool fit_parts(Resolver *resolver)
{
    const Design *design = resolver->schematic->design;
    Surroundings surroundings = {0};
    bool done = true;
    for (size_t i = 0; i < design->parts.count && done; i++) {
        const PartLine *part = &design->parts.items[i];
        if (!may_be_fitted(design, part))
            continue;
        done = (surroundings.hull || survey_fixed_parts(resolver, &surroundings)) &&
               (fit_part(resolver, &surroundings, part) ||
                design_blame(design, part->line, resolver->error));
    }
    surroundings_free(&surroundings);
    return done;
}

static bool add_parts(Resolver *resolver)
{
    const Design *design = resolver->schematic->design;
    const PartLine *parts = design->parts.items;
    for (size_t i = 0; i < design->parts.count; i++)
        if (!parts[i].is_display && !may_be_fitted(design, &parts[i]) &&
            !load_once(resolver, &parts[i]))
            return design_blame(design, parts[i].line, resolver->error);
    if (!fit_parts(resolver))
        return false;
    for (size_t i = 0; i < design->parts.count; i++)
        if (!parts[i].is_display)
            displays_follow(&resolver->others, &source_of(resolver, &parts[i])->timing);
    for (size_t i = 0; i < design->parts.count; i++)
        if (!add_part(resolver, &parts[i]))
            return design_blame(design, parts[i].line, resolver->error);
    return true;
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
    if (!add_parts(resolver))
        return false;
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
    Resolver resolver = {schematic,
                         load,
                         context,
                         .sources = memory_zeroed(design->parts.count + 1, sizeof(Circuit *)),
                         .fitted = memory_zeroed(design->parts.count + 1, sizeof(Circuit *)),
                         .others.of[TIMING_CYCLE] = PIXEL_PERIOD,
                         .error = error};
    const bool resolved = resolve(&resolver);
    for (size_t i = 0; i < design->parts.count; i++)
        circuit_destroy(resolver.fitted[i]);
    free(resolver.fitted);
    for (size_t i = 0; i < resolver.keys.list.count; i++)
        circuit_destroy(resolver.sources[i]);
    free(resolver.sources);
    names_free(&resolver.keys);
    names_free(&resolver.part_names);
    return resolved;
}
