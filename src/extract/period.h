// Guesses the clock of a drawn circuit, from the gaps between its cells' firings.
#pragma once

#include "extract/frames.h"

// The longest period in which nearly every node seems to keep its phase, or 0.
bool frames_guess_period(const Circuit *circuit, uint64_t *period, Error *error);
