#include "circuit/ports.h"

#include "circuit/limits.h"

#include <string.h>

const Port *ports_find(const Circuit *circuit, const char *name)
{
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (strcmp(circuit->ports.items[i].name, name) == 0)
            return &circuit->ports.items[i];
    return NULL;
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
    char *printable = text_printable(span_of(name));
    const bool plain = strcmp(printable, name) == 0 && !strchr(name, '\n');
    free(printable);
    if (!*name)
        return fail_input(error, "a port needs a name");
    return plain || fail_input(error, "the port name '%s' is not one line of UTF-8 text", name);
}

bool ports_place(Circuit *circuit, const char *name, Vec3 at, Error *error)
{
    if (!check_name(name, error))
        return false;
    if (circuit_get(circuit, at) == CELL_EMPTY)
        return fail_off_wire(circuit, name, at, error);
    const Port *known = ports_find(circuit, name);
    if (known)
        circuit->ports.items[known - circuit->ports.items].at = at;
    else if (circuit->ports.count == LIMIT_PORTS)
        return fail_input(error, "over the limit of %d ports", LIMIT_PORTS);
    else
        ARRAY_PUSH(circuit->ports, (Port){span_copy(span_of(name)), at});
    return true;
}

Vec3 *ports_positions(const Circuit *circuit)
{
    Vec3 *positions = memory_zeroed(circuit->ports.count, sizeof *positions);
    for (size_t i = 0; i < circuit->ports.count; i++)
        positions[i] = circuit->ports.items[i].at;
    return positions;
}

void ports_drop_loose(Circuit *circuit)
{
    size_t kept = 0;
    for (size_t i = 0; i < circuit->ports.count; i++) {
        const Port port = circuit->ports.items[i];
        if (circuit_get(circuit, port.at) == CELL_EMPTY)
            free(port.name);
        else
            circuit->ports.items[kept++] = port;
    }
    circuit->ports.count = kept;
}
