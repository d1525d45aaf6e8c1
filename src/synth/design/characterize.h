// Finds out how each part behaves, by running it alone: which inputs echo, and whichever of its
// latency, spacing and cycle it does not record.
#pragma once

#include "synth/design/schematic.h"

bool characterize_parts(Schematic *schematic, Error *error);
