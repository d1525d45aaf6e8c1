// A circuit that runs as its extracted logic, a frame at a time.
#pragma once

#include "engines/engine.h"
#include "extract/frames.h"
#include "logic/events.h"
#include "logic/simulate.h"

// When a probe is a head: at a time from 1 to the period in the frame, or at 0 or -1 as it starts.
typedef struct {
    int32_t time;
    uint32_t probe;
    EventTap tap;
} ProbeTap;

typedef ARRAY(ProbeTap) ProbeTaps;

typedef struct {
    Frames *frames;
    EventSim sim;
    EventTap guard;
    ProbeTaps taps;      // by probe
    uint32_t *first_tap; // of each probe, and one past the last
    ProbeTaps reported;  // those of the watched probes, by time
    uint32_t *input_of;  // by probe: its input plus one, or 0
    size_t inputs;

    uint64_t phase;
    bool *pulsed; // by input, in this frame
    // After a load, the registers might be a combination that no run reaches. For so many frames,
    // what the induction has assumed is checked.
    uint64_t probation;

    // Scratch space, so that a model that has been created cannot run out of memory.
    LogicRun whole_frame;
    bool *loaded_registers;
} Model;

// The circuit is at the start of a frame. NULL, with the reason, if its logic cannot be found.
Model *model_create(const Engine *engine, uint64_t period, double deadline, Error *error);
void model_destroy(Model *model);

// Fails if the circuit's electrons are not a state of the model at the start of a frame.
bool model_load(Model *model, const Circuit *circuit);
// Returns by how many generations the cells are still behind, which they are only with banks.
uint64_t model_write_cells(const Model *model, Circuit *circuit);
void model_watch(Model *model, WatchList watched);

Cell model_peek(const Model *model, uint32_t probe);
// Fails unless the probe is an input, and a frame is about to start.
bool model_pulse(Model *model, uint32_t probe);
// Goes on with the batch. Fails if it has stopped at a frame for which the logic does not hold.
bool model_advance(Model *model, Batch *batch);
uint64_t model_fingerprint(const Model *model);
