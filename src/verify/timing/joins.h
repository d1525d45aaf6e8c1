// Where the paths of two inputs join.
//
// A gate decides at one cell, beside which both signals must put a head in the same generation.
// Each connected patch of cells that both pulses touch is one join, and its deciding cell is found
// without regard to any skew. The sum of the two times is least all along the shortest way between
// the two inputs, however late either is. Of the cells on that way, the gate is the one with most
// neighbours, or the middle one of several.
#pragma once

#include "verify/timing/response.h"

typedef struct {
    uint32_t node;
    Vec3 at;
    uint32_t inputs[2]; // ports
    uint32_t after[2];  // generations from each one's pulse to a head beside the cell
} Join;

typedef ARRAY(Join) Joins;

static inline uint32_t join_skew(const Join *join)
{
    return MAX(join->after[0], join->after[1]) - MIN(join->after[0], join->after[1]);
}

// Those of every pair of responses, in order of time. Free `joins` whatever the result.
bool joins_find(const Wiring *wiring, const Response *responses, size_t count, Joins *joins,
                Error *error);
