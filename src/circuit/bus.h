// Ports that together carry a number. A circuit may record a bus, with its range. Otherwise ports
// named a[0], a[1], ... or a0, a1, ... are the bus a, and the first of them is least significant.
//
// A bit of a recorded bus may have no port, as when it was the clock.
#pragma once

#include "circuit/bit_range.h"
#include "circuit/circuit.h"

typedef ARRAY(Bus) Buses;

// The result points to `name`, or into the circuit.
bool bus_find(const Circuit *circuit, const char *name, Bus *bus);
// A declaration is written as in "a[0:3]".
bool bus_split_declaration(Span declaration, Span *name, int32_t *left, int32_t *right);
// As one word, for text_split.
void bus_write_declaration(FILE *stream, const char *name, int32_t left, int32_t right);
bool bus_record(Circuit *circuit, Span declaration, Error *error);
// Every bus of two bits or more, recorded or not. `names` owns their names. Free both whatever the
// result.
bool bus_list(const Circuit *circuit, Buses *buses, Names *names, Error *error);

// The bus that each port is read with.
typedef struct {
    Buses buses;
    Names names;
    const Bus **of_port; // NULL if it is in none, or in one whose ports face different ways
} PortBuses;

// Free `buses` whatever the result.
bool port_buses_create(PortBuses *buses, const Circuit *circuit, Error *error);
void port_buses_free(PortBuses *buses);

static inline uint32_t bus_width(const Bus *bus)
{
    return (uint32_t)bit_range_width(bus->left, bus->right);
}

// A bit's place is 0 for the most significant.
static inline int32_t bus_index(const Bus *bus, uint32_t place)
{
    return bus->left > bus->right ? bus->left - (int32_t)place : bus->left + (int32_t)place;
}

char *bus_port_name(const Bus *bus, uint32_t place) NEVER_NULL;
// A number in the circuit's list, or NAME_MISSING.
size_t bus_port(const Circuit *circuit, const Bus *bus, uint32_t place);
