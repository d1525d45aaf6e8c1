// What a design should do: its parts run with no wire between them, and each link is played by
// pulsing its end the right time after its start has fired.
#pragma once

#include "build/design/schematic.h"

// Fails if a part is driven too fast to do its job. `components` is the circuit without its new
// wire, and with its timing. Unless it is NULL, `tests` receives what the model did.
bool model_check(const Schematic *schematic, const Circuit *components, FILE *tests, Error *error);
