// Branches leave a lane one after another, and crowd the room around it. So a signal that many
// nodes read is first carried to them by a tree of relays, each of which serves a group that lies
// together.
#pragma once

#include "build/wavefront/logic.h"

// The nodes must have their ideal spots.
void fanout_add_relays(Logic *logic);
