// Draws every link with exactly its delay, by negotiated congestion: McMurchie and Ebeling's
// PathFinder. Links may at first touch each other. Those that do are laid again and again, while
// the toll for touching rises, and so does that of the cells that they have fought over, until each
// has found a way of its own.
//
// That is done twice. First the links are as short as they can be, which tells the balancer how
// long each must take. Then they are padded to the delays that it gives them.
#pragma once

#include "synth/design/balance.h"
#include "synth/design/escape.h"
#include "synth/design/room.h"

typedef struct {
    Path cells;      // all the new wire
    Escape *escapes; // of each pin that has a link
} Wires;

// Why a layout failed for want of room. The later, the nearer it came.
typedef enum {
    SETBACK_NONE,
    SETBACK_UNPLACED,
    SETBACK_BLOCKED,
    SETBACK_CROWDED,
    SETBACK_UNPADDED,
} Setback;

// So many cells of `clearance` stay free behind a terminal, for a larger design to reach it.
// Free `wires` whatever the result.
bool route_links(Balancer *balancer, const Room *room, int32_t clearance, Wires *wires,
                 Setback *setback, Error *error);
void wires_free(Wires *wires);
