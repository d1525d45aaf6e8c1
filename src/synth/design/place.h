// Places the components that the design does not, by simulated annealing. They start scattered.
// Random moves are tried, and one that costs more is taken the less often the cooler it has become.
#pragma once

#include "synth/design/balance.h"
#include "synth/design/room.h"

enum {
    ROOM_A_WIRE_CELL = 8 // about how many cells of space it takes to keep one apart from the rest
};

typedef struct {
    int32_t looseness; // how much more room than seems needed to leave for wire
    int32_t effort;    // from 1
    uint64_t seed;
} Placing;

// `wire` becomes about how many cells the links will take, even if the parts do not fit.
bool place_components(Balancer *balancer, const Room *room, Placing placing, int64_t *wire,
                      Error *error);
