// Branches leave a track one after another, and crowd the room around it. So a signal that many
// gates read is first carried to them by a tree of buffers, each of which serves a group that lies
// together.
#pragma once

#include "synth/cells/netlist.h"

// The gates must have their ideal points.
void fanout_add_buffers(Netlist *netlist);
