#include "sim/period.h"

// The smallest divisor of `number` above `divisor`, which must be less than `number`.
static uint64_t next_divisor(uint64_t number, uint64_t divisor)
{
    uint64_t best = number;
    for (uint64_t small = 1; small <= number / small; small++) {
        if (number % small)
            continue;
        if (small > divisor)
            return small;
        if (number / small > divisor)
            best = number / small;
    }
    return best;
}

bool period_check_begin(PeriodCheck *check, const Circuit *circuit, uint64_t multiple, Error *error)
{
    *check = (PeriodCheck){circuit_copy(circuit, error), multiple, circuit->generation + 1};
    return check->anchor != NULL;
}

void period_check_compare(PeriodCheck *check, const Circuit *circuit)
{
    const uint64_t start = check->anchor->generation, elapsed = circuit->generation - start;
    if (circuit_same_cells(circuit, check->anchor))
        check->period = elapsed;
    if (check->period || elapsed == check->multiple)
        period_check_end(check);
    else
        check->next = start + next_divisor(check->multiple, elapsed);
}

void period_check_end(PeriodCheck *check)
{
    circuit_destroy(check->anchor);
    check->anchor = NULL;
}
