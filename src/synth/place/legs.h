// A layout's stack of planes, folded into legs that lie side by side along x, in turn forwards and
// back.
//
// Between two legs all tracks take the same way, so none gains on another. They slant outwards to
// an apex, step two cells aside there, and slant back through the gaps between those still going
// out.
//
// A circuit with registers or banks has two legs and a second turn, which closes each register's
// track into a ring one cycle long. Its inputs and outputs leave that turn at the apex.
#pragma once

#include "synth/place/layout.h"

enum {
    CLOCK_PLANES = 4, // that the clock of a circuit with no ring takes, before plane 0
    PORT_STUB = 3,    // beyond the apex
};

typedef struct {
    int32_t first, last; // planes
    Vec3 origin;         // of its first plane
    int32_t heading;     // along x
    Vec3 way, aside;     // of the turn after it
} Leg;

typedef struct {
    const Layout *layout;
    bool is_ring;
    int32_t slant; // cells of a turn before its apex
    ARRAY(Leg) list;
} Legs;

Legs legs_plan(const Layout *layout, const Netlist *netlist);

const Leg *legs_find(const Legs *legs, int32_t plane);
Vec3 leg_cell(const Leg *leg, int32_t plane, GridPoint at);
// Step 0 is the leg's last cell, and step 2 * slant + 2 the next leg's first.
Vec3 legs_turn_cell(const Legs *legs, const Leg *leg, int32_t step, GridPoint at);
// The generations that the wavefront takes from the inputs to a plane.
int32_t legs_time(const Legs *legs, int32_t plane);
// Once round a ring.
int32_t legs_cycle(const Legs *legs);

static inline int32_t legs_turn_length(const Legs *legs)
{
    return 2 * legs->slant + 1;
}
