// What one pulse does to a circuit, found by running it beside a copy that is left alone.
#pragma once

#include "circuit/wiring.h"
#include "sim/sim.h"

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

// Two copies of a circuit, from which any number of responses are measured.
typedef struct {
    Circuit *start;
    Wiring wiring;
    Sim *pulsed, *resting;
    uint32_t horizon; // the most generations that a pulse is followed
} Twins;

// Takes over `circuit`, and runs it on to where its cycle lets inputs enter. Free `twins` whatever
// the result.
bool twins_create(Twins *twins, Circuit *circuit, const SimOptions *options, uint32_t horizon,
                  Error *error);
void twins_free(Twins *twins);

// Free `response` whatever the result.
bool response_measure(const Twins *twins, uint32_t input, Response *response, Error *error);
void response_free(Response *response);
