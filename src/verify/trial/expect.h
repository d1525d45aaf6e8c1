// Judges the expectations that need nothing but the circuit.
#pragma once

#include "verify/trial/finding.h"

// Sets the finding's kind if the step's expectation does not hold. Fails only if it cannot tell.
// `options` are those of `sim`.
bool expect_judge(Sim *sim, const SimOptions *options, const Step *step, Finding *finding,
                  Error *error);
// What a table's output showed in a row that entered at generation `entered`.
uint64_t expect_read_output(const Sim *sim, const Table *table, size_t column, uint64_t entered);
