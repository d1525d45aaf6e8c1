// How a circuit is to be run.
#pragma once

#include "engines/choice.h"

typedef struct {
    EngineChoice choice;
    EngineOptions engine_options;
    uint64_t expected_generations; // in all, for auto
    uint64_t cycle_patience; // generations after a change before the search for a cycle starts
    // The caller empties the traces as it goes, so a skip should record only so much at a time.
    bool streams_traces;
} RunOptions;
