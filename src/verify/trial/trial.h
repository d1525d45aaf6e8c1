// Judges one test on a circuit. With several engines, each has a Sim of its own; they are played in
// lockstep, and must also agree with each other on every cell and every firing.
#pragma once

#include "verify/trial/golden.h"

enum {
    TRIAL_CONTEXT = 60 // generations before those that a test reads, which a report may draw
};

typedef void FindingListener(void *context, const Finding *finding);

typedef struct {
    Sim *sim;
    SimOptions options; // that it was made with
} TrialSim;

typedef struct {
    const Test *test;
    const TrialSim *sims;
    size_t sim_count;
    const GoldenUpdate *update; // or NULL
    bool watches_all_ports;
    bool stops_at_wrong_row;
    FindingListener *listener; // may be NULL
    void *listener_context;

    // What came of it.
    bool failed;
    size_t culprit; // the Sim with the first finding
    size_t wrong_rows;
    Loaded golden; // the last that was compared
    bool golden_differs;
    uint64_t line;
    Error error; // has a fault if the test or the machine, and not the circuit, went wrong

    Circuit *marked;
} Trial;

// Starts each Sim from `circuit`. Free `trial` afterwards.
void trial_run(Trial *trial, const Circuit *circuit);
void trial_free(Trial *trial);
