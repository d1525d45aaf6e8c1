// A proof obligation: logic that reads rows of inputs, and says when something is wrong.
#pragma once

#include "extract/extract.h"
#include "synth/solve/solution.h"

typedef struct {
    Logic logic;
    size_t inputs;     // of a row, which are the logic's first
    LaterInputs later; // the others
    Literal fails;
} Obligation;

Obligation obligation_create(size_t inputs);
void obligation_free(Obligation *obligation);

void obligation_forbid(Obligation *obligation, Literal wrong);
// Adds a circuit, which must neither misbehave nor fail a guard, and returns its outputs. `inputs`
// has a literal for each of its own: a constant, or an input of the row.
Literals obligation_add_circuit(Obligation *obligation, const Extracted *circuit,
                                const Literal *inputs);

// A witness has whole rows. The one that goes wrong is the last of `*checked`, and any after it are
// there because they affect it.
Solution obligation_solve(Obligation *obligation, double deadline, size_t *checked);
