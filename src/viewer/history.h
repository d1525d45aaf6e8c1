// Recent states of the viewer's circuit. WireWorld cannot be run backwards, so a step back starts
// from one of these and runs forwards again.
#pragma once

#include "circuit/circuit.h"

enum {
    HISTORY_LENGTH = 6
};

// All zeroes is an empty history.
typedef struct {
    Circuit *states[HISTORY_LENGTH]; // the oldest first
    size_t count;
    // A state that a click had changed has been dropped, so the circuit as loaded no longer leads
    // to the present.
    bool has_lost_click;
    bool is_click[HISTORY_LENGTH];
} History;

void history_clear(History *history);
// For a state that keys have changed on the way, at times that were not kept.
bool history_begin_again(History *history, const Circuit *state, Error *error);
bool history_keep(History *history, const Circuit *state, bool is_click, Error *error);
// Forgets what is after `generation`, and returns the latest state that is left, or NULL.
const Circuit *history_rewind(History *history, uint64_t generation);

static inline bool history_reaches(const History *history, uint64_t generation)
{
    return !history->has_lost_click || history->states[0]->generation <= generation;
}
