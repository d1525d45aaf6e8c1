// What a built circuit must do. The values come from what it was built from, never from its cells.
#pragma once

#include "circuit/circuit.h"
#include "sim/trace.h"
#include "synth/vectors.h"

typedef enum {
    CHECK_OF_NETLIST, // the vectors hold, and the outputs fire at no other time
    CHECK_OF_DESIGN,  // the vectors hold
    CHECK_OF_LINKS,   // for a design with no timing: what follows if all inputs are pulsed once
    CHECK_KINDS,
} CheckKind;

typedef struct {
    size_t port;
    Trace trace;
} PortTrace;

typedef struct {
    CheckKind kind;
    Vectors vectors; // they enter as closely as the circuit's timing allows
    uint64_t generations;
    ARRAY(PortTrace) links; // at the end of each, in so many generations
} Check;

// The title of each kind in a .wwtest file.
extern const char *const check_titles[CHECK_KINDS];

// Runs the cells, and fails if they do anything else.
bool check_run(const Check *check, const Circuit *circuit, Error *error);
// As a .wwtest file with no `circuit` line. A table states no figure, and so holds for any circuit
// with the same logic.
bool check_write(const Check *check, const Circuit *circuit, FILE *stream, Error *error);
void check_free(Check *check);
