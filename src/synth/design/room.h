// Where new parts and wire may go: in a box, perhaps only inside a hull, and clear of the fixed
// parts.
//
// The placer keeps out of most parts' whole boxes. A casing is hollow instead, and so is any fixed
// part where room is short. Those are mapped cell by cell in a summed-area table, in which eight
// looks tell whether a box is free.
#pragma once

#include "synth/design/hull.h"
#include "synth/design/schematic.h"

typedef struct {
    Box bounds;
    const Hull *hull; // or NULL
    bool is_confined; // by the design, and not only by where coordinates end
    bool has_faces;   // on which the terminals stand: inputs at low x, and outputs at high x

    bool *is_hollow; // of each component
    Box mapped;
    uint32_t *sums; // the blocked cells below and before each corner of a mapped cell
} Room;

// Its fields up to `is_hollow` have been set. Free `room` whatever the result.
bool room_map(Room *room, const Schematic *schematic, Error *error);
void room_free(Room *room);

// Whether wire could fill the box without touching a hollow part's.
bool room_is_free(const Room *room, Box box);
// Only of one that is confined.
uint64_t room_free_cells(const Room *room);

static inline bool room_holds(const Room *room, Vec3 at)
{
    return box_holds(room->bounds, at) && (!room->hull || hull_holds(room->hull, at));
}

// Wires keep a cell between them, so in a thinner room none can pass over another.
static inline bool room_is_flat(const Room *room)
{
    const Vec3 size = box_size(room->bounds);
    return MIN(size.x, MIN(size.y, size.z)) < 3;
}
