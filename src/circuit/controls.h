// Where a circuit's panel meets its ports and cells.
#pragma once

#include "circuit/circuit.h"

// Fails unless the port is there, and is no output and no port of a part.
bool keys_bind(Circuit *circuit, Key key, const char *port, Error *error);
// Each text is KEY=PORT. It also checks the keys that the circuit records.
bool keys_bind_options(Circuit *circuit, const Strings *texts, Error *error);

bool pixel_is_lit(const Circuit *circuit, const DisplayPixel *pixel);
