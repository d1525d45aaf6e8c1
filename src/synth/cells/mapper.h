// What the two halves of technology mapping share: mapping.c maps gates and registers, and
// converters.c memories.
#pragma once

#include "synth/cells/netlist.h"

#define NO_GATE UINT32_MAX

typedef struct {
    Netlist netlist;
    uint32_t label; // of the gates that are being added
    Map gates;      // a kind and inputs -> the gate, plus one
    uint32_t ones;  // or NO_GATE
} Mapper;

uint32_t mapper_add_own_gate(Mapper *mapper, GateKind kind, uint32_t a, uint32_t b);
// It is not added if there is one like it.
uint32_t mapper_add_gate(Mapper *mapper, GateKind kind, uint32_t a, uint32_t b);
// The gate that has an electron when a literal of the logic is 1.
uint32_t mapper_true_polarity(Mapper *mapper, Literal literal);
