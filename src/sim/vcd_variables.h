// What a waveform declares: a vector for each bus, and a scalar for each other port. The ports a0,
// a1, ... are both, since they may be a bus only by chance.
#pragma once

#include "circuit/bus.h"
#include "sim/vcd_cycles.h"

#define VCD_FIRST_LINE "$version wwsim $end\n"

typedef struct {
    size_t first, width; // in VcdVariables.bits
    bool has_changed;
} VcdVector;

typedef struct {
    bool is_scalar;
    uint32_t vector; // plus one, or 0
} VcdPort;

// A scalar has its port's number, and the vectors' numbers follow those.
typedef struct {
    VcdPort *ports;
    size_t port_count;
    ARRAY(VcdVector) vectors;
    ARRAY(size_t) bits; // ports, the most significant first, or NAME_MISSING
    char *header;
} VcdVariables;

// `cycles` may be NULL. Free `variables` whatever the result.
bool vcd_variables_create(VcdVariables *variables, const Circuit *circuit, VcdCycles *cycles,
                          Error *error);
void vcd_variables_free(VcdVariables *variables);
