// What a design should do: its parts run with no wire between them, and each link is played by
// pulsing its end the right time after its start has fired.
#pragma once

#include "synth/check.h"
#include "synth/design/schematic.h"

// Fails if a part is driven too fast to do its job. `components` is the circuit without its new
// wire, and with its timing. `check` receives what the model did; free it whatever the result.
bool model_run(const Schematic *schematic, const Circuit *components, Check *check, Error *error);
