// Finds the exact period of a state, given a multiple of it. The state is copied, and compared cell
// for cell at each divisor of the multiple in turn; the first that is equal is the smallest period.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    Circuit *anchor; // the copy; NULL once the check is over
    uint64_t multiple;
    uint64_t next;   // the generation to compare next
    uint64_t period; // 0 unless the check has found it
} PeriodCheck;

bool period_check_begin(PeriodCheck *check, const Circuit *circuit, uint64_t multiple,
                        Error *error);
// `circuit` is at generation `next`.
void period_check_compare(PeriodCheck *check, const Circuit *circuit);
void period_check_end(PeriodCheck *check);
