#include "synth/design/assemble.h"

#include "circuit/bus.h"
#include "circuit/limits.h"
#include "circuit/ports.h"

#include <inttypes.h>

// Wire must not touch wire. Scenery may touch anything, but not share its cell.
static bool find_contact(const Component *part, const Component *other, Vec3 *contact)
{
    const Box near = box_grow(component_box(other), 1);
    if (!boxes_meet(component_box(part), near))
        return false;
    for (Cursor cursor = {0}; circuit_next_voxel(part->circuit, &cursor);) {
        *contact = vec3_add(part->at, cursor.at);
        if (!box_holds(near, *contact))
            continue;
        const Vec3 there = vec3_subtract(*contact, other->at);
        if (circuit_color(other->circuit, there) ||
            (cursor.cell != CELL_EMPTY && circuit_count_around(other->circuit, there)))
            return true;
    }
    return false;
}

static bool check_clearance(const Schematic *schematic, const Component *part, Error *error)
{
    for (const Component *other = schematic->components.items; other != part; other++) {
        const bool is_smaller = part->circuit->bricks.count <= other->circuit->bricks.count;
        Vec3 contact;
        if (other->is_fixed &&
            find_contact(is_smaller ? part : other, is_smaller ? other : part, &contact))
            return fail_input(error, "%s touches %s, of line %" PRIu64 ", at %d,%d,%d",
                              part->part->name, other->part->name, other->line, XYZ(contact));
    }
    return true;
}

static bool check_part(const Schematic *schematic, const Component *part, Error *error)
{
    const Component *first = schematic->components.items;
    const Neighborhood neighborhood = part->circuit->neighborhood;
    if (schematic->links.count && neighborhood != NEIGHBORS_26)
        return fail_input(error,
                          "%s has %d neighbours, and links need 26; if it works with 26, add "
                          "--neighborhood 26",
                          part->part->name, neighborhood);
    if (neighborhood != first->circuit->neighborhood)
        return fail_input(error, "%s has %d neighbours, and %s has %d", part->part->name,
                          neighborhood, first->part->name, first->circuit->neighborhood);
    return !part->is_fixed || check_clearance(schematic, part, error);
}

bool assemble_check_parts(const Schematic *schematic, Error *error)
{
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        const Component *part = &schematic->components.items[i];
        if (!check_part(schematic, part, error))
            return design_blame(schematic->design, part->line, error);
    }
    return true;
}

bool assemble_settle(Schematic *schematic, Wires *wires, Vec3 *size, Error *error)
{
    const uint64_t line = design_first_coordinate(schematic->design);
    Box all = schematic_bounds(schematic);
    for (size_t i = 0; i < wires->cells.count; i++)
        box_include(&all, wires->cells.items[i]);
    if (schematic->has_coordinates)
        box_include(&all, vec3(0, 0, 0));
    const Vec3 shift = vec3_scale(all.low, -1);
    if (line && !vec3_equal(shift, vec3(0, 0, 0)))
        schematic_warn(schematic, line,
                       "everything was moved by %d,%d,%d, since wire needs room beyond 0",
                       XYZ(shift));
    for (size_t i = 0; i < schematic->components.count; i++)
        schematic->components.items[i].at = vec3_add(schematic->components.items[i].at, shift);
    for (size_t i = 0; i < wires->cells.count; i++)
        wires->cells.items[i] = vec3_add(wires->cells.items[i], shift);
    for (size_t i = 0; i < schematic->pins.count; i++)
        wires->escapes[i].end = vec3_add(wires->escapes[i].end, shift);
    *size = box_size(all);
    for (int32_t axis = 0; axis < AXES; axis++)
        if (!limits_check_side(axis, (uint64_t)size->on[axis], error))
            return design_blame(schematic->design, MAX(line, 1), error);
    return true;
}

// The ports inside a part would multiply with each level of nesting, so they are left behind.
static bool export_ports(const Schematic *schematic, const Component *component, Circuit *circuit,
                         Error *error)
{
    if (component->kind == COMPONENT_PART && !component->part)
        return true;
    const bool hides_inner = component->part && ports_have_directions(&component->circuit->ports);
    for (uint32_t i = 0; i < component->circuit->ports.count; i++) {
        const uint32_t number = component->first_pin + i;
        const Pin *pin = &schematic->pins.items[number];
        if (hides_inner && !pin->role && port_is_inner(pin->port))
            continue;
        const char *name = pin_name(schematic, number);
        if (!ports_place(circuit, name, pin_position(schematic, number), error))
            return design_blame(schematic->design, component->line, error);
        if (!component->part)
            ports_direct(circuit, name, pin->port->direction);
    }
    return true;
}

static bool export_bus(Circuit *circuit, Bus bus, Error *error)
{
    bool has_port = false;
    for (uint32_t place = 0; place < bus_width(&bus) && !has_port; place++)
        has_port = bus_port(circuit, &bus, place) != NAME_MISSING;
    return !has_port || names_find(&circuit->bus_names, bus.name) != NAME_MISSING ||
           circuit_append_bus(circuit, bus, error);
}

static bool export_buses(const Schematic *schematic, Circuit *circuit, Error *error)
{
    bool exported = true;
    for (size_t i = 0; i < schematic->buses.count && exported; i++)
        exported = export_bus(circuit, schematic->buses.items[i], error);
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        const Component *part = &schematic->components.items[i];
        for (size_t k = 0; k < part->circuit->buses.count && exported; k++) {
            const Bus *inner = &part->circuit->buses.items[k];
            char *name = memory_format("%s.%s", part->part->name, inner->name);
            exported = export_bus(circuit, (Bus){name, inner->left, inner->right}, error);
            free(name);
        }
    }
    return exported;
}

Circuit *assemble_components(const Schematic *schematic, Vec3 size, Error *error)
{
    const Component *components = schematic->components.items;
    const size_t count = schematic->components.count, parts = schematic->parts;
    Circuit *circuit = circuit_create(size);
    circuit->neighborhood = components[0].circuit->neighborhood;
    bool assembled = true;
    for (size_t i = 0; i < count && assembled; i++) {
        const Component *component = &components[(parts + i) % count];
        assembled = circuit_paste(circuit, component->circuit, component->at, error) &&
                    export_ports(schematic, component, circuit, error);
    }
    if (assembled && export_buses(schematic, circuit, error))
        return circuit;
    circuit_destroy(circuit);
    return NULL;
}

bool assemble_wires(const Wires *wires, Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < wires->cells.count; i++)
        circuit_set(circuit, wires->cells.items[i], CELL_CONDUCTOR);
    return circuit_check(circuit, error);
}
