// The one run loop, shared by every command: batches, probes, cycles and interruption.
#pragma once

#include "engines/auto.h"
#include "sim/cycle.h"
#include "sim/trace.h"

typedef struct Sim Sim;

// Called between batches. Returning false makes sim_advance return early.
typedef bool SimObserver(void *context, Sim *sim);

typedef struct {
    const EngineClass *engine; // NULL is auto
    EngineOptions engine_options;
    uint64_t expected_generations; // for auto
    bool cpu_only;                 // for auto, off the main thread
    bool no_skip;
    bool every_firing;       // never skip a cycle in which a probe fires
    uint64_t cycle_patience; // generations after a change before the search for a cycle starts
    SimObserver *observer;   // may be NULL
    void *observer_context;
} SimOptions;

struct Sim {
    SimOptions options;
    Circuit *circuit; // its generation is always right; its cells only after sim_sync
    Engine *engine;   // NULL until it is needed
    Reason reason;    // why auto chose it
    Trace trace;      // of the generations stepped
    CycleFinder cycle;
    uint64_t computed; // generations stepped and not skipped
    double setup_seconds, step_seconds;

    bool circuit_stale, engine_stale; // at most one of them
    uint8_t *fired;
    double next_review; // in step_seconds
};

// Takes over `circuit`.
Sim *sim_create(Circuit *circuit, const SimOptions *options);
void sim_destroy(Sim *sim);

// Opens the engine now, not at the first step.
bool sim_start(Sim *sim, Error *error);
bool sim_advance(Sim *sim, uint64_t target, Error *error);
bool sim_sync(Sim *sim, Error *error);

// Adds the probes that are heads now to the trace. The cells must be in sync.
void sim_trace_present(Sim *sim);

// After sim_sync the caller may edit the circuit, and then calls one of these.
void sim_electrons_changed(Sim *sim);
void sim_wire_changed(Sim *sim);
// Goes back to `state`, an earlier copy of this circuit, and clears the trace.
void sim_restore(Sim *sim, const Circuit *state);

// When outputs fall due: at the absolute multiples of `every`, unless it is 0, and at `last`.
static inline uint64_t sim_next_output(uint64_t generation, uint64_t every, uint64_t last)
{
    return every ? MIN(generation - generation % every + every, last) : last;
}
