// Whether each part of a design keeps up with its inputs.
//
// The design's own inputs are far enough apart for every part, but a clock, or an inverter with
// its clock, fires between them too. A part that gets electrons closer together than its spacing
// may still work. So it is run again alone, with the same inputs at a pace that it can take, and
// must give the same answers.
#pragma once

#include "sim/sim.h"
#include "synth/design/schematic.h"

// False if nothing in the design fires faster than its slowest part allows.
bool pace_may_be_exceeded(const Schematic *schematic);
// `model` has run the design, and has watched every pin.
bool pace_check(const Schematic *schematic, const Sim *model, Error *error);
