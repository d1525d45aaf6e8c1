// Judges the expectations and rows that need nothing but the circuit.
#pragma once

#include "verify/judge/finding.h"

// Sets the finding's kind if the step's expectation does not hold. Fails only if it cannot tell.
// `options` are those of `sim`.
bool expect_judge(Sim *sim, const SimOptions *options, const Step *step, Finding *finding,
                  Error *error);

// The same for the finding's step, which is an `expect equivalent`.
bool expect_judge_equivalence(Sim *sim, const Test *test, Finding *finding, Error *error);

typedef struct {
    const Signal *signal;
    const Pin *pins;
    size_t pin_count;
    uint64_t expected, actual;
    bool is_wrong;
} Reading;

// These are about a row that entered at generation `entered`. The outputs are read in order, and
// `next_pin` moves from the first pin of each to that of the next.
Reading expect_read_output(const Sim *sim, const Table *table, size_t column, size_t *next_pin,
                           size_t row, uint64_t entered);
bool expect_row_holds(const Sim *sim, const Table *table, size_t row, uint64_t entered);

typedef struct {
    uint64_t count, first;
} Strays;

// The firings of a pin that a strict table forbids. `idle` is what it does with no rows.
Strays expect_find_strays(const Sim *sim, const Table *table, const Series *series, size_t pin,
                          const Trace *idle);
