// Separate pieces of wire are separate circuits, each with its own period. Ten small clocks may not
// repeat together for 10^12 generations, though each can skip its cycles after a few dozen. A piece
// that does not repeat soon is tried as a cascade.
//
// Whether that helps cannot be told in advance, so a long run tries it now and then, for a small
// share of its time. An attempt reaches the target with every piece, or changes nothing.
#pragma once

#include "sim/runner.h"

// All zeroes at first.
typedef struct {
    double next_attempt; // in seconds of the run
    double last_cost;    // of the last attempt, if it succeeded; else 0
    double seconds;      // of all
} PieceAttempts;

// If an attempt is due and succeeds, takes the runner to `target`, or to where its traces begin.
bool pieces_try(PieceAttempts *attempts, Runner *runner, uint64_t target, Error *error);
