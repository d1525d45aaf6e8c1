// How a circuit is driven and read: in rows, as a table does.
#pragma once

#include "base/parse.h"
#include "circuit/circuit.h"

typedef struct {
    Indices ports; // of the circuit: the inputs, and then the outputs
    size_t inputs;
    ARRAY(Range) windows; // by output: it is 1 if it fires so long after its row has entered
    uint64_t period;      // between rows; 0 if there is only one
    // Unless this is 0, the ports must fire only as a strict table allows, which watches so long
    // after the last row.
    uint64_t strict_for;
} Protocol;

static inline size_t protocol_outputs(const Protocol *protocol)
{
    return protocol->ports.count - protocol->inputs;
}

static inline uint64_t protocol_latency(const Protocol *protocol)
{
    uint64_t latency = 0;
    for (size_t i = 0; i < protocol->windows.count; i++)
        latency = MAX(latency, protocol->windows.items[i].last);
    return latency;
}

static inline void protocol_free(Protocol *protocol)
{
    ARRAY_FREE(protocol->ports);
    ARRAY_FREE(protocol->windows);
}
