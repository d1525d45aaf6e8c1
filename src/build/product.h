// What building a design or a netlist gives.
#pragma once

#include "circuit/circuit.h"

#define FAULT_IN_WWSIM "; this is a fault in wwsim, so please report it"

typedef struct {
    // If the caller sets it, this receives tests that the circuit must pass: a .wwtest file without
    // its `circuit` line. Their values come from what was built from, not from the circuit.
    FILE *tests;
    void (*on_progress)(void *context, size_t done, size_t total); // may be NULL
    void *context;

    Circuit *circuit;
    uint64_t gates, registers; // a design's parts count as gates
    Strings warnings;
} Product;

static inline void product_free(Product *product)
{
    circuit_destroy(product->circuit);
    strings_free(&product->warnings);
}
