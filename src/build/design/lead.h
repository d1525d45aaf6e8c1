// The wire that a pin needs before any link can reach it. Most need none.
//
// An input that echoes gets a diode, so that the echo reaches no other part. An output in the
// middle of a wire gets a tap: a cell that touches just what the port touches, and so fires with
// it.
#pragma once

#include "build/design/schematic.h"
#include "build/route/space.h"

enum {
    LEAD_LEAST_DIODE = 4, // its length, and its delay
    LEAD_MOST_CELLS = 16,
};

typedef struct {
    Vec3 dock;     // where links start or end: the port, or the lead's far end
    Vec3 facing;   // away from the dock
    int64_t delay; // between the dock and the port
    bool is_tap;
    Vec3 cells[LEAD_MOST_CELLS];
    int32_t count;
} Lead;

// Sets the way that each pin faces. It needs no placement.
void leads_face_pins(Schematic *schematic);
// Adds the lead's cells to `space`.
bool lead_create(Lead *lead, const Schematic *schematic, uint32_t pin, Space *space, Error *error);
