// Chooses where across the wavefront each node would best be. Two steps alternate, as in quadratic
// placement. Smoothing moves each node to the mean of its neighbours, which shortens wire and makes
// everything collapse. Spreading takes the signals that are alive at one moment, and deals them out
// evenly over a square, in the order that they are in.
#pragma once

#include "build/wavefront/schedule.h"

// Sets the nodes' ideal spots.
void floorplan_choose(Logic *logic, const NodeSchedule *schedule);
// How many lanes wide a square must be to hold so many signals, with room to route.
int32_t floorplan_side(uint32_t lanes);
