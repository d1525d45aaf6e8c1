// Draws every link with exactly its delay. Links are laid one at a time, each padded to its length
// before the next. When one cannot be as short as the balancer has it, the balancer gives way,
// and the links whose delays that changes are taken up and laid again.
#pragma once

#include "synth/design/balance.h"
#include "synth/design/escape.h"

typedef struct {
    Path cells;      // all the new wire
    Escape *escapes; // of each pin that has a link
} Wires;

// Until a pin has its wire, `stub` cells in front of it are kept free. The wire stays in `bounds`.
// Free `wires` whatever the result.
bool route_links(Balancer *balancer, int32_t stub, Box bounds, Wires *wires, Error *error);
void wires_free(Wires *wires);
