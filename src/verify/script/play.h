// Plays a test: the order of its pulses, runs and observations, a table's rows included. What they
// act on, and how an observation is judged, is up to the subject. That may be one circuit, the same
// circuit on several engines, or many altered copies at once.
#pragma once

#include "verify/script/script.h"

enum {
    PLAY_ROW_LAG = 30 // generations after its window until a row is observed, if the run goes on
};

// A function that returns false ends the test.
typedef struct {
    bool (*pulse)(void *subject, size_t port);
    bool (*run)(void *subject, uint64_t until);
    // Runs to the next firing of the step's port, and says which generation that is.
    bool (*run_until)(void *subject, const Step *step, uint64_t *reached);
    bool (*edit)(void *subject, Edit edit, Box box);
    bool (*observe)(void *subject, const Step *expectation);
    // A table's rows are about to enter, from this generation on. May be NULL.
    bool (*begin_rows)(void *subject, uint64_t start);
    // The first row of a line that needs proof is about to enter. May be NULL.
    bool (*prove_line)(void *subject, size_t line);
    // The run has passed the row's windows.
    bool (*observe_row)(void *subject, const Series *series, size_t row);
    // Each series starts from the state that was marked. So does the run with no rows, which a
    // strict table makes first.
    bool (*mark)(void *subject);
    bool (*rewind)(void *subject);
    // For a strict table, at the end of the run with no rows, and of each series.
    bool (*observe_idle)(void *subject);
    bool (*observe_strictly)(void *subject, const Series *series);
} SubjectClass;

// The subject starts at generation 0. `*line` follows the line of the script that is being played.
bool play_test(const Test *test, const SubjectClass *class, void *subject, uint64_t *line);

typedef bool ReadVisitor(void *context, size_t port, uint64_t since);
// Visits the ports whose firings the test reads, each with the first generation that matters.
bool test_visit_reads(const Test *test, ReadVisitor *visit, void *context);
typedef enum {
    PROOF_NOT_NEEDED,
    PROOF_SAVES_ROWS, // which could also be played
    PROOF_NEEDED,
} ProofNeed;

// Whether it says more than its steps and its samples of rows show.
ProofNeed test_proof_need(const Test *test);
// How many generations playing it takes at most. Saturates.
uint64_t test_length(const Test *test);
