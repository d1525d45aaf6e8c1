// A port, or several as a bus that carries a number. An inner signal is one too, once the cells of
// its taps have been made ports.
#pragma once

#include "circuit/bus.h"

enum {
    BUS_MOST_PORTS = 64,
    SIGNAL_NO_PORT = UINT16_MAX, // for a bit that has none
};

// Ports are numbers in the circuit's list, the most significant first.
typedef struct {
    const char *name; // not owned
    uint32_t width;
    uint16_t ports[BUS_MOST_PORTS];

    bool is_inner;
    size_t first_tap;  // in the circuit's list
    uint64_t inverted; // the bits that are 1 when their port is silent, or when they have none
} Signal;

// Whether the value makes the port at this place a head.
static inline bool signal_bit(const Signal *signal, uint64_t value, uint32_t place)
{
    return value >> (signal->width - 1 - place) & 1 && signal->ports[place] != SIGNAL_NO_PORT;
}

// It fails if the bus is too wide for a number.
bool signal_of_bus(const Circuit *circuit, const Bus *bus, Signal *signal, Error *error);
// Adds the ports that it needs to the circuit. It fails if the signal is too wide for a number.
bool signal_of_inner(Circuit *circuit, const InnerSignal *inner, Signal *signal, Error *error);
// As parse_value, and with no 1 for which a bus lacks a port.
bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error);
