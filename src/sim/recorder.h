// The traces of the watched probes. To record through skipped cycles, it first learns what the
// probes do in one.
#pragma once

#include "engines/engine.h"
#include "sim/trace.h"

typedef struct {
    bool watched;
    uint64_t since; // earlier firings need not be kept
    Trace trace;
    Trace cycle; // its firings in the cycle that was learned, from 1 to the period
} Channel;

typedef struct {
    Channel *channels; // by probe
    size_t channel_count;
    ARRAY(uint32_t) watched;

    uint64_t cycle_start, cycle_end; // generations; the end is 0 while no cycle is being learned
    uint64_t cycle_firings;
} Recorder;

// Free `recorder` whatever the result.
bool recorder_create(Recorder *recorder, size_t probes, Error *error);
void recorder_free(Recorder *recorder);

void recorder_watch(Recorder *recorder, uint32_t probe, uint64_t since);
// Also empties the traces.
void recorder_unwatch_all(Recorder *recorder);
void recorder_clear(Recorder *recorder);

// Does nothing unless the probe is watched.
bool recorder_add(Recorder *recorder, uint32_t probe, uint64_t generation, Error *error);

// Learns the firings of the next `period` generations.
void recorder_learn_cycle(Recorder *recorder, uint64_t now, uint64_t period);
void recorder_forget_cycle(Recorder *recorder);
// Whether the cycle has been learned by `now`. One with too many firings to keep never is.
bool recorder_knows_cycle(const Recorder *recorder, uint64_t now);
// Records so many whole cycles, from any generation.
bool recorder_skip_cycles(Recorder *recorder, uint64_t now, uint64_t cycles, Error *error);
