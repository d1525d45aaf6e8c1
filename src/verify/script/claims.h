// What a test says about firings. Each such expectation, and each row of a table, is lowered to
// claims of two simple kinds. Whatever plays a test has only to judge those.
//
// A constant bit of an inner signal makes no claim. It has no cell, so no fault can change it.
#pragma once

#include "verify/script/script.h"

// About the firings of a port in some generations.
typedef struct {
    uint32_t port;
    Range generations;
    Range count; // how many there are
    // Unless this is 0, they also keep a beat: each after the first is so long after the one
    // before, and none is missing at the end.
    uint64_t gap;
} Claim;

// Returning false ends the visit, which then returns false too.
typedef bool ClaimVisitor(void *context, const Claim *claim);

// The step must be one that reads firings, and its `since` must not be after `now`.
bool claims_of_step(const Step *step, uint64_t now, ClaimVisitor *visit, void *context);
bool claims_of_row(const Table *table, size_t row, uint64_t entered, ClaimVisitor *visit,
                   void *context);
