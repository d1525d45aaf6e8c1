// Judges one test on a circuit. With several engines, each has a Sim of its own; they are played in
// lockstep, and must also agree with each other on every cell and every firing.
#pragma once

#include "verify/judge/golden.h"
#include "verify/judge/line_proof.h"

enum {
    TEST_RUN_CONTEXT = 60 // generations before those that a test reads, which a report may draw
};

typedef void FindingListener(void *context, const Finding *finding);

typedef struct {
    Sim *sim;
    SimOptions options; // that it was made with
} TestSim;

// The circuit at its first failure.
typedef struct {
    Circuit *state;
    Loaded golden; // that it differed from, if that was the failure
    Diff diff;     // from the golden file
} Evidence;

typedef struct {
    const Test *test; // `revised` takes its place, if there is one
    const TestSim *sims;
    size_t sim_count;
    const GoldenUpdate *update; // or NULL
    const Map *uncompared;      // cells that `expect state` passes over; or NULL
    // With no listener, the first failure ends the test.
    FindingListener *listener;
    void (*before_rewind)(void *context); // may be NULL
    void *listener_context;
    bool keeps_evidence; // and watches every port

    // What came of it.
    bool failed;
    size_t culprit; // the Sim with the first finding
    size_t wrong_rows;
    Evidence evidence;
    uint64_t line;
    Error error; // has a fault if the test or the machine, and not the circuit, went wrong

    Table next_table; // that a proof has put in place of the test's, if it has rows
    Test revised;     // the test, with the last such table
    bool must_fail;   // that table is a counterexample

    bool began_quiet; // what was marked has no head
    Circuit *marked;
    ARRAY(Trace) idle_traces; // by pin
} TestRun;

// Starts each Sim from `circuit`. Free `test_run` afterwards.
void test_run_judge(TestRun *test_run, const Circuit *circuit);
void test_run_free(TestRun *test_run);
