#include "synth/design/schematic.h"

#include "circuit/ports.h"

#include <inttypes.h>

void schematic_warn(const Schematic *schematic, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    strings_add(schematic->warnings, "%s:%" PRIu64 ": %s", schematic->design->path, MAX(line, 1),
                text);
    free(text);
}

static bool add_pin(Schematic *schematic, const char *name, const Port *port, Error *error)
{
    if (names_find(&schematic->pin_names, name) != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice", name);
    return names_add(&schematic->pin_names, name, error) &&
           ARRAY_TRY_PUSH(schematic->pins, error,
                          (Pin){(uint32_t)schematic->components.count - 1, port});
}

bool schematic_add_component(Schematic *schematic, Component component, const char *name,
                             Error *error)
{
    component.first_pin = (uint32_t)schematic->pins.count;
    ARRAY_PUSH(schematic->components, component);
    bool added = true;
    for (size_t i = 0; i < component.circuit->ports.count && added; i++) {
        const Port *port = &component.circuit->ports.items[i];
        char *full_name = memory_format("%s%s%s", name, *name ? "." : "", port->name);
        added = add_pin(schematic, full_name, port, error);
        free(full_name);
    }
    return added;
}

bool schematic_add_terminal(Schematic *schematic, ComponentKind kind, const char *name,
                            uint64_t line, Error *error)
{
    Circuit *cell = circuit_create(vec3(1, 1, 1));
    circuit_set(cell, vec3(0, 0, 0), CELL_CONDUCTOR);
    if (!circuit_check(cell, error) || !ports_place(cell, name, vec3(0, 0, 0), error)) {
        circuit_destroy(cell);
        return false;
    }
    ports_direct(cell, name, kind == COMPONENT_INPUT ? PORT_IN : PORT_OUT);
    return schematic_add_component(schematic, (Component){kind, line, .circuit = cell}, "", error);
}

void schematic_add_link(Schematic *schematic, Link link)
{
    Component *source = pin_component(schematic, link.from),
              *sink = pin_component(schematic, link.to);
    schematic->pins.items[link.from].role = PORT_OUT;
    schematic->pins.items[link.to].role = PORT_IN;
    ARRAY_PUSH(source->links, (uint32_t)schematic->links.count);
    if (sink != source)
        ARRAY_PUSH(sink->links, (uint32_t)schematic->links.count);
    link.least_delay = DESIGN_LEAST_DELAY;
    ARRAY_PUSH(schematic->links, link);
}

static bool fail_no_terminal(const Schematic *schematic, const PortPlace *place, Error *error)
{
    Suggestion suggestion = {.word = place->name};
    const size_t length = strlen(place->name);
    for (size_t i = schematic->parts; i < schematic->components.count; i++) {
        const char *name = component_name(schematic, &schematic->components.items[i]);
        if (strncmp(name, place->name, length) == 0 && name[length] == '[')
            return fail_input(error,
                              "%s is a bus; give each of its bits, such as %s, a place of its own",
                              place->name, name);
        suggestion_consider(&suggestion, name);
    }
    return fail_input(error, "there is no input or output '%s'%s", place->name, suggestion.hint);
}

static bool check_terminal_is_clear(const Schematic *schematic, const Component *terminal,
                                    Error *error)
{
    for (size_t i = 0; i < schematic->components.count; i++) {
        const Component *other = &schematic->components.items[i];
        const Vec3 there = vec3_subtract(terminal->at, other->at);
        if (!other->is_fixed || other == terminal)
            continue;
        if (circuit_count_around(other->circuit, there))
            return fail_input(error, "%s would touch %s at %d,%d,%d; leave a cell between them",
                              component_name(schematic, terminal), component_name(schematic, other),
                              XYZ(terminal->at));
        if (circuit_color(other->circuit, there))
            return fail_input(error, "%s would be at %d,%d,%d, which is scenery",
                              component_name(schematic, terminal), XYZ(terminal->at));
    }
    return true;
}

static bool place_terminal(const Schematic *schematic, const PortPlace *place, Error *error)
{
    const size_t pin = names_find(&schematic->pin_names, place->name);
    if (pin == NAME_MISSING || schematic->pins.items[pin].component < schematic->parts)
        return schematic->is_part || fail_no_terminal(schematic, place, error);
    Component *terminal = pin_component(schematic, (uint32_t)pin);
    terminal->has_anchor = schematic->is_part;
    terminal->is_fixed = !schematic->is_part;
    terminal->at = terminal->anchor = place->at;
    return schematic->is_part || check_terminal_is_clear(schematic, terminal, error);
}

bool schematic_place_terminals(const Schematic *schematic, const PortPlaces *places, Error *error)
{
    for (const PortPlace *place = places->items; place && place < places->items + places->count;
         place++) {
        if (place_terminal(schematic, place, error))
            continue;
        if (place->line)
            return design_blame(schematic->design, place->line, error);
        return fail_within(error, "--at: ");
    }
    return true;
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
