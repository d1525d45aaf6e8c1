// What one pulse does to a circuit, found by running it beside a copy that is left alone.
#pragma once

#include "circuit/wiring.h"
#include "sim/miter.h"

#define NEVER UINT32_MAX

typedef struct {
    uint32_t after;  // generations from the pulse to the port's first change, or NEVER
    bool suppressed; // the change is a head that no longer comes
} Arrival;

typedef struct {
    uint32_t input;    // the port that was pulsed
    Arrival *arrivals; // by port
    uint32_t *touches; // by node: when the pulse first puts a head beside it, or NEVER
    ARRAY(uint32_t) touched;
    bool lasts; // at the horizon it had neither died out nor begun to repeat
} Response;

typedef struct {
    uint32_t horizon; // the most generations for which a pulse is followed
    void (*on_progress)(void *context, uint32_t after); // may be NULL
    void *context;
} Pursuit;

// `wiring` is that of the miter's start, and is connected. Free `response` whatever the result.
bool response_measure(const Miter *miter, const Wiring *wiring, uint32_t input, Pursuit pursuit,
                      Response *response, Error *error);
void response_free(Response *response);
