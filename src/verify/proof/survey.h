// Finds out by experiment what a circuit does not record: its latency, how far apart its rows must
// be, and which of its ports are inputs.
#pragma once

#include "extract/protocol.h"

// The ports are those that have a direction. The circuit is run on to where its cycle lets a row
// enter. Free `protocol` whatever the result.
bool survey_protocol(Circuit *circuit, Protocol *protocol, Error *error);

// Gives each of these ports the direction with which the circuit makes most sense. If `may_wait`,
// the circuit is first run until its own electrons have settled, and on to the best moment for
// inputs.
bool survey_directions(Circuit *circuit, const Indices *ports, bool may_wait, Error *error);
