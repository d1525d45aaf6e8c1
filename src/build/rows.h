// Rows of inputs with which to check a built circuit, and the outputs that they should give.
#pragma once

#include "circuit/circuit.h"

// A row has a bit for each port of the circuit's interface, which comes first among its ports:
// the inputs, and then the outputs.
typedef struct {
    size_t inputs, outputs, count;
    bool *bits;
} Rows;

// Fills rows whose `inputs` and `outputs` are set: with every combination of the inputs if there
// are at most `most`, and otherwise with that many seeded random ones. A circuit with a memory
// needs them `shuffled`: always random, and always `most`.
bool rows_create(Rows *rows, size_t most, bool shuffled, Error *error);
void rows_free(Rows *rows);

static inline bool *rows_at(const Rows *rows, size_t row)
{
    return rows->bits + row * (rows->inputs + rows->outputs);
}
