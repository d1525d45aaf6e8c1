// Puts the findings of one test into words.
#pragma once

#include "verify/trial/trial.h"

typedef struct {
    FILE *stream;
    const char *path; // of the script
    const Test *test;

    size_t wrong_rows, last_row;
    const char *engine; // of the first finding
} Explanation;

// Its context is an Explanation.
FindingListener explain_finding;
// Adds what is known only once the trial is over.
void explain_outcome(const Explanation *explanation, const Trial *trial);
