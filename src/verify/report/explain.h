// Puts the findings of one test into words.
#pragma once

#include "verify/judge/test_run.h"

typedef struct {
    FILE *stream;
    const char *path; // of the script
    const Test *test;
    bool in_full; // however many findings a table has

    size_t rows_found, strays_found;
    const char *engine; // of the first finding
} Explanation;

// Its context is an Explanation.
FindingListener explain_finding;
// Adds what is known only once the test is over.
void explain_outcome(const Explanation *explanation, const TestRun *test_run);
