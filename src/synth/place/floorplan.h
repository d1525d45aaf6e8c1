// Chooses where across the wavefront each gate would best be. Two steps alternate, as in quadratic
// placement. Smoothing moves each gate to the mean of its neighbours, which shortens wire and makes
// everything collapse. Spreading takes the signals that are alive at one moment, and deals them out
// evenly over a square, in the order that they are in.
#pragma once

#include "synth/place/schedule.h"

// Sets the gates' ideal points.
void floorplan_choose(Netlist *netlist, const GateSchedule *schedule);
// How many tracks wide a square must be to hold so many signals, with room to route.
int32_t floorplan_side(const Netlist *netlist, uint32_t tracks);
