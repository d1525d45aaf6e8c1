// Places and routes a schematic in the room that it has, again and again until that works.
#pragma once

#include "synth/design/route.h"

// Free `wires` whatever the result.
bool layout_schematic(Balancer *balancer, Wires *wires, Error *error);
