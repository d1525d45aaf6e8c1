// Sorts a schematic's components so that each comes after those that feed it. Where links form a
// loop, one of them that has a delay is marked as closing it, and does not count.
#pragma once

#include "synth/design/schematic.h"

bool order_components(Schematic *schematic, Error *error);
