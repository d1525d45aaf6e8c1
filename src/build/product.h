// What building a design or a netlist gives.
#pragma once

#include "circuit/circuit.h"

#define FAULT_IN_WWSIM "; this is a fault in wwsim, so please report it"

// The titles of the tests that a build writes.
#define TITLE_OF_NETLIST "it does what its netlist does"
#define TITLE_OF_DESIGN "it does what its parts and links say"
#define TITLE_OF_LINKS "each link fires when its parts say"
#define TITLE_OF_FIRINGS "its outputs fire at no other time"

typedef struct {
    // If the caller sets them, these receive tests that the circuit must pass: .wwtest files
    // without a `circuit` line. Their values come from what was built from, not from the circuit.
    // The timed ones name generations, which another layout of the same logic would not keep.
    FILE *tests, *timed_tests;
    void (*on_progress)(void *context, size_t done, size_t total); // may be NULL
    void *context;

    Circuit *circuit;
    uint64_t gates, registers; // a design's parts count as gates
    Strings warnings;
    Strings files_read; // those that only reading the sources could show, such as includes
    bool is_compared;   // with Icarus Verilog's run of the source
    char *not_compared; // why not, or NULL if it was not tried
} Product;

static inline void product_free(Product *product)
{
    circuit_destroy(product->circuit);
    strings_free(&product->warnings);
    strings_free(&product->files_read);
    free(product->not_compared);
}
