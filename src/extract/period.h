// Guesses the clock of a drawn circuit, from the gaps between its cells' firings.
#pragma once

#include "extract/frames.h"

// The longest period in which nearly every node seems to keep its phase, or 0.
bool frames_guess_period(const Circuit *circuit, uint64_t *period, Error *error);
// The period that a circuit's timing gives to its frames, or 0.
uint64_t frames_recorded_period(const Circuit *circuit);
// About how long extraction takes, for so many cells of wire outside the banks.
double frames_expected_seconds(const Circuit *circuit, uint64_t wire);
