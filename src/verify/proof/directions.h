// Guesses which of a circuit's ports are inputs, by trying out the likely choices.
#pragma once

#include "circuit/circuit.h"

// Gives each of these ports the direction with which the circuit makes most sense. If `may_wait`,
// the circuit is first run until its own electrons have settled, and on to the best moment for
// inputs.
bool directions_guess(Circuit *circuit, const Indices *ports, bool may_wait, double deadline,
                      Error *error);
