// Pin escape: the wire that a pin needs before any link can reach it. Most need none.
//
// An input that echoes gets a diode, so that the echo reaches no other part. An output in the
// middle of a wire gets a tap: a cell that touches just what the port touches, and so fires with
// it.
#pragma once

#include "synth/design/schematic.h"
#include "synth/route/space.h"

enum {
    ESCAPE_LEAST_DIODE = 4, // its length, and its delay
    ESCAPE_MOST_CELLS = 16,
};

typedef struct {
    Vec3 end;      // where links start or end: the port, or the escape's far end
    Vec3 facing;   // away from the end
    int64_t delay; // between the end and the port
    bool is_tap;
    Vec3 cells[ESCAPE_MOST_CELLS];
    int32_t count;
} Escape;

// No way at all if every cell beside the port touches other wire.
Vec3 escape_choose_facing(const Circuit *circuit, Vec3 port);
// These set the way that each terminal faces, or each pin. They need no placement.
void escapes_face_terminals(Schematic *schematic);
void escapes_face_pins(Schematic *schematic);
// Adds the escape's cells to `space`.
bool escape_create(Escape *escape, const Schematic *schematic, uint32_t pin, Space *space,
                   Error *error);
