#include "circuit/bus.h"

#include "base/parse.h"
#include "circuit/limits.h"

#include <ctype.h>

char *bus_port_name(const Bus *bus, uint32_t place)
{
    return memory_format(bus->is_bare ? "%s%d" : "%s[%d]", bus->name, bus_index(bus, place));
}

size_t bus_port(const Circuit *circuit, const Bus *bus, uint32_t place)
{
    char *name = bus_port_name(bus, place);
    const size_t port = names_find(&circuit->port_names, name);
    free(name);
    return port;
}

static bool find_numbered(const Circuit *circuit, const char *name, bool is_bare, Bus *bus)
{
    *bus = (Bus){name, .is_bare = is_bare};
    while (bus_port(circuit, bus, 0) != NAME_MISSING)
        bus->left++;
    return --bus->left >= 0;
}

bool bus_find(const Circuit *circuit, const char *name, Bus *bus)
{
    const size_t recorded = names_find(&circuit->bus_names, name);
    if (recorded == NAME_MISSING)
        return find_numbered(circuit, name, false, bus) || find_numbered(circuit, name, true, bus);
    *bus = circuit->buses.items[recorded];
    return true;
}

static bool record_checked(Circuit *circuit, Bus bus, Error *error)
{
    if (!text_check_name("bus name", bus.name, error))
        return false;
    if (names_find(&circuit->bus_names, bus.name) != NAME_MISSING)
        return fail_input(error, "bus '%s' is given twice", bus.name);
    uint64_t bits = bit_range_width(bus.left, bus.right);
    for (size_t i = 0; i < circuit->buses.count; i++)
        bits += bus_width(&circuit->buses.items[i]);
    if (bits > 2 * (uint64_t)LIMIT_PORTS)
        return fail_input(error, "the buses are over the limit of %d bits", 2 * LIMIT_PORTS);
    return circuit_append_bus(circuit, bus, error);
}

bool bus_split_declaration(Span declaration, Span *name, int32_t *left, int32_t *right)
{
    const char *bracket = memrchr(declaration.at, '[', declaration.size);
    *name = (Span){declaration.at, bracket ? (size_t)(bracket - declaration.at) : 0};
    Span range = span_from(declaration, name->size);
    return name->size && declaration.at[declaration.size - 1] == ']' &&
           span_take_prefix(&range, "[") && parse_int32(span_take_until(&range, ":"), left) &&
           parse_int32(span_take_until(&range, "]"), right) && !range.size;
}

void bus_write_declaration(FILE *stream, const char *name, int32_t left, int32_t right)
{
    char *declaration = memory_format("%s[%d:%d]", name, left, right);
    text_write_word(stream, declaration);
    free(declaration);
}

bool bus_record(Circuit *circuit, Span declaration, Error *error)
{
    Span given;
    Bus bus = {0};
    if (!bus_split_declaration(declaration, &given, &bus.left, &bus.right))
        return fail_input(error, "'%.*s' is not a bus such as a[7:0]", SHOW(declaration));
    char *name = span_copy(given);
    bus.name = name;
    const bool recorded = record_checked(circuit, bus, error);
    free(name);
    return recorded;
}

// A port's own name comes before a bus's.
static bool list_one(const Circuit *circuit, const char *name, Buses *buses, Names *names,
                     Error *error)
{
    Bus bus;
    if (names_find(names, name) != NAME_MISSING ||
        names_find(&circuit->port_names, name) != NAME_MISSING || !bus_find(circuit, name, &bus) ||
        bus_width(&bus) < 2)
        return true;
    bus.name = names_add(names, name, error);
    return bus.name && ARRAY_TRY_PUSH(*buses, error, bus);
}

// The name of the bus that a port would begin, or nothing. a10 begins none.
static Span stem_of(Span port)
{
    if (port.size > 3 && span_is(span_from(port, port.size - 3), "[0]"))
        return (Span){port.at, port.size - 3};
    const bool is_bare =
        port.size > 1 && port.at[port.size - 1] == '0' && !isdigit((uint8_t)port.at[port.size - 2]);
    return (Span){port.at, is_bare ? port.size - 1 : 0};
}

bool bus_list(const Circuit *circuit, Buses *buses, Names *names, Error *error)
{
    bool listed = true;
    for (size_t i = 0; i < circuit->buses.count && listed; i++)
        listed = list_one(circuit, circuit->buses.items[i].name, buses, names, error);
    for (size_t i = 0; i < circuit->ports.count && listed; i++) {
        char *stem = span_copy(stem_of(span_of(circuit->ports.items[i].name)));
        listed = !*stem || list_one(circuit, stem, buses, names, error);
        free(stem);
    }
    return listed;
}

// Only an input may lack a port.
static bool faces_one_way(const Circuit *circuit, const Bus *bus)
{
    uint32_t directions = 0;
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(circuit, bus, place);
        directions |= 1U << (port == NAME_MISSING ? PORT_IN : circuit->ports.items[port].direction);
    }
    return popcount(directions) == 1;
}

bool port_buses_create(PortBuses *buses, const Circuit *circuit, Error *error)
{
    *buses = (PortBuses){.of_port =
                             (const Bus **)memory_try(circuit->ports.count, sizeof(Bus *), error)};
    if (!buses->of_port || !bus_list(circuit, &buses->buses, &buses->names, error))
        return false;
    for (size_t i = 0; i < buses->buses.count; i++) {
        const Bus *bus = &buses->buses.items[i];
        const bool is_whole = faces_one_way(circuit, bus);
        for (uint32_t place = 0; place < bus_width(bus) && is_whole; place++)
            if (bus_port(circuit, bus, place) != NAME_MISSING)
                buses->of_port[bus_port(circuit, bus, place)] = bus;
    }
    return true;
}

void port_buses_free(PortBuses *buses)
{
    ARRAY_FREE(buses->buses);
    names_free(&buses->names);
    free((void *)buses->of_port);
}
