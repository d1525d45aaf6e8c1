// The answer to one question: can the only output of some logic ever be 1?
#pragma once

#include "synth/vectors.h"

typedef enum {
    VERDICT_UNDECIDED,
    VERDICT_EQUAL,   // it cannot
    VERDICT_DIFFERS, // it can
} Verdict;

typedef struct {
    Verdict verdict;
    Vectors witness; // the inputs by cycle, if it can; it is 1 in the last
    Error reason;    // why it is undecided
} Solution;
