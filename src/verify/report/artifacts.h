// What a failed test leaves behind for a person to look at.
#pragma once

#include "verify/trial/trial.h"

// Writes the actual state, a picture of how it differs from the golden state (or else from
// `loaded`), and a waveform, and names them in the report. `number` sets apart equal file names.
bool artifacts_write(const char *folder, size_t number, Trial *trial, const Circuit *loaded);
