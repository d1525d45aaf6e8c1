// Fits the accesses to banks in between the gates of a layout. See access.h for their shape.
#pragma once

#include "synth/place/placer.h"

// About how many all the accesses will take.
int64_t banks_count_planes(const Placer *placer);
// `access` is a gate, which the schedule has at `time`.
bool banks_place_access(Placer *placer, uint32_t access, int32_t time);
