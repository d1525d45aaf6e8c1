// One test on one engine. The trial_* functions return false to end the test: it has then failed,
// as `report` explains, or broken, if error.fault is set.
#pragma once

#include "sim/sim.h"
#include "verify/script/script.h"

typedef struct {
    bool update;
    const Strings *circuits; // files that --update must never write
    Strings *settled;        // nor these, which an earlier expectation needs as they are
    Strings *updated;
} GoldenPolicy;

typedef struct {
    const char *path; // of the script
    const Test *test;
    Sim *sim; // its probes are the circuit's ports
    GoldenPolicy golden;

    FILE *report;
    Error error;
    uint64_t line;     // being run
    Circuit *expected; // the golden state, if that is what differed
} Trial;

// Starts from `circuit`.
bool trial_run(Trial *trial, const Circuit *circuit);

// Starts a line of the report with "file:line: ".
void trial_report(Trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);
#define trial_fail(trial, ...) (trial_report(trial, __VA_ARGS__), false)

void trial_restart(Trial *trial, const Circuit *state);
bool trial_pulse(Trial *trial, const Signal *signal, uint64_t value);
bool trial_expect(Trial *trial, const Step *step);
bool trial_expect_state(Trial *trial, const char *path);
bool trial_table(Trial *trial);
