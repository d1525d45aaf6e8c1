// Reads a circuit's logic while its page is written, so that the page need not.
#pragma once

#include "page/pack/frame_logic.h"

// The circuit is at the start of a frame. Without a recorded cycle or spacing, its period is
// guessed. It fails, with the reason, if there is no logic that would be faster than the cells.
bool extraction_find_logic(const Circuit *circuit, FrameLogic *found, Error *error);
// The generations of a frame, or 0 if the circuit records none.
uint64_t extraction_recorded_period(const Circuit *circuit);
