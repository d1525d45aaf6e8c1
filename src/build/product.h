// What building a design or a netlist gives.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    // If the caller sets it, this receives tests that the circuit must pass: a .wwtest file without
    // its `circuit` line. Their values come from what was built from, not from the circuit.
    FILE *tests;

    Circuit *circuit;
    uint64_t gates, registers; // a design's parts count as gates
    Strings warnings;
} Product;

static inline void product_free(Product *product)
{
    circuit_destroy(product->circuit);
    strings_free(&product->warnings);
}
