// Draws the ports' traces in the terminal.
#pragma once

#include "base/parse.h"
#include "sim/sim.h"

// All ports must have been watched through these generations.
void waveform_print(const Sim *sim, Range generations, FILE *stream);
