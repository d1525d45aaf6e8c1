// Test vectors: rows of inputs with which to check a built circuit, and the outputs that they
// should give.
#pragma once

#include "logic/logic.h"

// A row has a bit for each input, and then for each output.
typedef struct {
    size_t inputs, outputs, count;
    bool *bits;
} Vectors;

// Fills rows whose `inputs` and `outputs` are set: with every combination of the inputs if there
// are at most `most`, and otherwise with that many seeded random ones. A circuit with a memory
// needs them `shuffled`: always random, and always `most`.
bool vectors_create(Vectors *vectors, size_t most, bool shuffled, Error *error);
// Random addresses of a large memory never meet. So this gives the buses among the inputs, in most
// rows, numbers that they or the other buses have had before.
void vectors_revisit(const Vectors *vectors, const Strings *names);
// Sets the outputs to those that the logic gives, if each row is a clock cycle.
void vectors_answer(const Vectors *vectors, const Logic *logic);
// All of those, as the logic needs them.
bool vectors_of_logic(const Logic *logic, size_t most, bool shuffled, Vectors *vectors,
                      Error *error);
// So many rows of zeroes.
Vectors vectors_blank(size_t inputs, size_t outputs, size_t count);
void vectors_free(Vectors *vectors);

static inline bool *vectors_at(const Vectors *vectors, size_t row)
{
    return vectors->bits + row * (vectors->inputs + vectors->outputs);
}
