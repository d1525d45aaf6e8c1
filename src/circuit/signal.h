// A port, or several as a bus that carries a number.
#pragma once

#include "circuit/circuit.h"

enum {
    BUS_MOST_PORTS = 64
};

// Ports are numbers in the circuit's list, the most significant first.
typedef struct {
    const char *name; // not owned
    uint32_t width;
    uint16_t ports[BUS_MOST_PORTS];
} Signal;

static inline bool signal_bit(const Signal *signal, uint64_t value, uint32_t index)
{
    return value >> (signal->width - 1 - index) & 1;
}

// The bus `name`, whose ports are NAME[0], NAME[1], ... or else NAME0, NAME1, ... It fails if there
// are none, or more than a bus holds.
bool signal_of_numbered_ports(const Circuit *circuit, const char *name, Signal *signal);
// As parse_value, and no wider than the signal.
bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error);
