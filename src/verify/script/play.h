// Plays a test: the order of its pulses, runs and observations, a table's rows included. What they
// act on, and how an observation is judged, is up to the subject. That may be one circuit, the same
// circuit on several engines, or many altered copies at once.
#pragma once

#include "verify/script/script.h"

// A function that returns false ends the test.
typedef struct {
    bool (*pulse)(void *subject, size_t port);
    bool (*run)(void *subject, uint64_t until);
    bool (*edit)(void *subject, Edit edit, Box box);
    bool (*observe)(void *subject, const Step *expectation);
    // The run has passed the window of a row that entered at generation `entered`.
    bool (*observe_row)(void *subject, size_t row, uint64_t entered);
    // Rows that start afresh all start from the state that was marked.
    bool (*mark)(void *subject);
    bool (*rewind)(void *subject);
} SubjectClass;

// The subject starts at generation 0. `*line` follows the line of the script that is being played.
bool play_test(const Test *test, const SubjectClass *class, void *subject, uint64_t *line);

typedef bool ReadVisitor(void *context, size_t port, uint64_t since);
// Visits the ports whose firings the test reads, each with the first generation that matters.
bool test_visit_reads(const Test *test, ReadVisitor *visit, void *context);
// How many generations playing it takes. Saturates.
uint64_t test_length(const Test *test);
