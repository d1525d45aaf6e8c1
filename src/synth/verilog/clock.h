// Finds the one input that is a design's clock.
#pragma once

#include "synth/verilog/import.h"

// Sets `*clock` to that input's literal, or to false if there is none. Several are refused.
bool clock_find(const Imported *design, Literal *clock, Error *error);
