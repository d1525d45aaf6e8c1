// A circuit's named wire cells.
#pragma once

#include "circuit/circuit.h"

const Port *ports_find(const Circuit *circuit, const char *name);
// Adds a port, or moves the one of that name. Off the wire, the error names the nearest wire cell.
bool ports_place(Circuit *circuit, const char *name, Vec3 at, Error *error);
// Forgets the ports whose cell is no longer wire, and the taps.
bool ports_drop_loose(Circuit *circuit, Error *error);
// Fails if there is no such port.
bool ports_direct(Circuit *circuit, const char *name, PortDirection direction);
bool ports_have_directions(const Ports *ports);

// A design names the ports of its parts PART.PORT, and gives them no direction.
static inline bool port_is_inner(const Port *port)
{
    return port->is_tap || (!port->direction && strchr(port->name, '.'));
}

// In a circuit that records no directions, each port is both an input and an output.
static inline bool port_faces(const Port *port, bool has_directions, PortDirection direction)
{
    return has_directions ? port->direction == direction : !port_is_inner(port);
}
