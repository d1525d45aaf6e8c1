#include "circuit/ports.h"

#include "circuit/limits.h"

const Port *ports_find(const Circuit *circuit, const char *name)
{
    const size_t number = names_find(&circuit->port_names, name);
    return number == NAME_MISSING ? NULL : &circuit->ports.items[number];
}

static bool fail_off_wire(const Circuit *circuit, const char *name, Vec3 at, Error *error)
{
    Vec3 nearest;
    if (!circuit_nearest_wire(circuit, at, &nearest))
        return fail_input(error, "port '%s' at %d,%d,%d is not on wire: there is none", name,
                          XYZ(at));
    return fail_input(error,
                      "port '%s' at %d,%d,%d is not on wire; the nearest wire cell is %d,%d,%d",
                      name, XYZ(at), XYZ(nearest));
}

static bool check_name(const char *name, Error *error)
{
    if (!*name)
        return fail_input(error, "a port needs a name");
    return text_check_name("port name", name, error);
}

bool ports_place(Circuit *circuit, const char *name, Vec3 at, Error *error)
{
    if (!check_name(name, error))
        return false;
    if (circuit_get(circuit, at) == CELL_EMPTY)
        return fail_off_wire(circuit, name, at, error);
    const size_t known = names_find(&circuit->port_names, name);
    if (known != NAME_MISSING) {
        circuit->ports.items[known].at = at;
        return true;
    }
    if (circuit->ports.count == LIMIT_PORTS)
        return fail_input(error, "over the limit of %d ports", LIMIT_PORTS);
    return circuit_append_port(circuit, (Port){name, at}, error);
}

bool ports_drop_loose(Circuit *circuit, Error *error)
{
    Ports old = circuit->ports;
    Names old_names = circuit->port_names;
    circuit->ports = (Ports){0};
    circuit->port_names = (Names){0};
    bool kept = true;
    for (size_t i = 0; i < old.count && kept; i++)
        if (circuit_get(circuit, old.items[i].at) != CELL_EMPTY && !old.items[i].is_tap)
            kept = circuit_append_port(circuit, old.items[i], error);
    ARRAY_FREE(old);
    names_free(&old_names);
    return kept;
}

bool ports_direct(Circuit *circuit, const char *name, PortDirection direction)
{
    const size_t number = names_find(&circuit->port_names, name);
    if (number != NAME_MISSING)
        circuit->ports.items[number].direction = direction;
    return number != NAME_MISSING;
}

bool ports_have_directions(const Ports *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].direction)
            return true;
    return false;
}
