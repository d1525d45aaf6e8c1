// A long exposure: how busy each wire cell has lately been. A firing fades as later generations are
// added, and is gone after `length` of them.
#pragma once

#include "circuit/wiring.h"
#include "sim/sim.h"

enum {
    EXPOSURE_DEFAULT_LENGTH = 256
};

typedef struct {
    float level;   // when it last fired
    uint32_t time; // of that
} Afterglow;

// All zeroes but `length` is an empty exposure.
typedef struct {
    uint32_t length;
    uint32_t time; // generations added
    Wiring wiring;
    uint64_t revision;
    Afterglow *cells; // by node
} Exposure;

// Also makes it empty again.
void exposure_free(Exposure *exposure);
// Adds the circuit's present heads. If its wire has changed, the exposure starts anew.
bool exposure_add(Exposure *exposure, const Circuit *circuit, Error *error);
// Advances the Sim, and adds as many of the last generations as will still show.
bool exposure_advance(Exposure *exposure, Sim *sim, uint64_t target, Error *error);
// 1 for a cell that has just fired for the first time, and more for a busier one.
float exposure_level(const Exposure *exposure, uint32_t node);
