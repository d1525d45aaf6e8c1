// Finds when a probe fired within the leaps that evolve.h takes at once.
#pragma once

#include "engines/hashlife/evolve.h"

typedef struct {
    uint32_t number;
    Vec3 at;        // from the node's corner, and within its middle
    uint64_t start; // generations into the batch
} NodeProbe;

bool evolver_prepare_to_watch(Evolver *evolver, Error *error);
// Adds the probe's firings over those generations to the batch. It follows only the one square at
// each level that holds the probe, so it needs no more than the results that `evolve` has left.
void evolve_watch(Evolver *evolver, NodeId node, uint32_t level, uint32_t generations,
                  NodeProbe probe, Batch *batch);
