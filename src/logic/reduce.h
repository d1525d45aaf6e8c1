// Resubstitution: restates a new gate in terms of the oldest nodes that will serve.
//
// The cells of a WireWorld gate compute a dozen functions of its two inputs, and an electron that a
// diode stops is a tangled way to write 0. Structural hashing sees none of that. So a new gate is
// traced back to at most six nodes, over which it and all between have truth tables of 64 bits.
// Those tables show whether it is a constant, an existing node, or one gate on two older nodes.
#pragma once

#include "logic/logic.h"

// The value is the XOR of the two. The gate may be the constant node.
typedef struct {
    LogicNode gate;
    Literal literal;
} Reduction;

Reduction reduce_gate(const LogicNode *nodes, LogicNode gate);
// Looks further back, and so costs far more. It may still miss that the literal is always 0.
bool reduces_to_false(const LogicNode *nodes, Literal literal);
