// What a design should do: its parts run with no wire between them, and each link is played by
// pulsing its end the right time after its start has fired.
#pragma once

#include "build/design/schematic.h"

// `components` is the circuit without its new wire, and with its timing.
bool model_write_tests(const Schematic *schematic, const Circuit *components, FILE *tests,
                       Error *error);
