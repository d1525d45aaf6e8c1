// Narrows a multiple of a period down to the period, with few comparisons of states.
//
// A state is kept, and compared with the one that comes the multiple over one of its prime factors
// later. If they are equal, that distance is the new multiple, and counting starts again. If not,
// the period needs all the powers of that prime. The largest prime goes first, so that the
// distances grow. When none is left in doubt, the distance is the multiple itself.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t multiple;
    uint64_t doubtful; // the product of its prime factors that the period may lack
    uint64_t distance; // at which to compare next, from the last state that equalled the kept one
} Narrowing;

Narrowing narrowing_begin(uint64_t multiple);
// Takes the outcome of the comparison. Returns false once that was at the whole multiple, which is
// then the period if the states were equal.
bool narrowing_continues(Narrowing *narrowing, bool equal);
