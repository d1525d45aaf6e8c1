// What building a design or a netlist gives.
#pragma once

#include "synth/check.h"

#define BUG_IN_WWSIM "; this is a fault in wwsim, so please report it"

// Where a register's electron is at the start of a cycle, if it holds a 1.
typedef struct {
    Vec3 head, tail;
} RegisterCells;

typedef struct Product {
    // The caller sets these.
    bool needs_check; // a design may leave it out otherwise
    void (*on_progress)(void *context, size_t done, size_t total); // may be NULL
    void *context;
    // Checks a part of a design that was built from Verilog in so many seconds. May be NULL.
    bool (*verify_part)(struct Product *part, double seconds, Error *error);

    Circuit *circuit;
    Logic logic;                         // that it was built from; a design has none
    bool is_fitted;                      // it was laid out gate by gate, to suit a Fitting
    ARRAY(RegisterCells) register_cells; // by register of the logic
    Check check;
    uint64_t gates, registers; // a design's parts count as gates
    Strings warnings;
    Strings files_read; // those that only reading the sources could show, such as includes
    bool is_compared;   // with Icarus Verilog's run of the source
    char *not_compared; // why not, or NULL if it was not tried
    bool is_proved;     // equal to its logic
    char *not_proved;   // likewise
} Product;

static inline void product_free(Product *product)
{
    circuit_destroy(product->circuit);
    logic_free(&product->logic);
    ARRAY_FREE(product->register_cells);
    check_free(&product->check);
    strings_free(&product->warnings);
    strings_free(&product->files_read);
    free(product->not_compared);
    free(product->not_proved);
}
