// The pulses that --pulse asks for, in order of time.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    uint64_t generation;
    uint32_t port;
} Pulse;

typedef ARRAY(Pulse) Pulses;

// Each text is P[,P...][@G], where P is a port or BUS=VALUE, and G counts from the circuit's
// generation. Free `pulses` whatever the result.
bool pulses_parse(const Strings *texts, const Circuit *circuit, Pulses *pulses, Error *error);
