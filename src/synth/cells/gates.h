// The gates of a wavefront layout. None of them inverts: without an electron in, none comes out.
// None echoes either, and each is ready again after GATE_SPACING generations.
//
// A gate fits the 3x3 cells around a site. Its two pins lie on either side of the site's middle in
// the plane before it, and its output is the middle of the plane after.
#pragma once

#include "circuit/geometry.h"

#include <stdlib.h>

enum {
    GATE_SPACING = 5,
    SHAPE_MOST_PLANES = 4, // but for a delay
    MOST_GATE_DELAY = 192,
    SHAPE_MOST_CELLS = 2 * MOST_GATE_DELAY,
    SHAPE_TURNS = 4,
};

// The rows of the table.
typedef enum {
    GATE_INPUT,
    GATE_REGISTER,
    GATE_CLOCK, // the ones of a circuit that has no registers
    GATE_ZERO,
    GATE_BUFFER, // carries a signal to another track
    GATE_STORE,  // a buffer into the track of a register
    GATE_DELAY,  // a buffer whose electron falls behind the wavefront
    GATE_ACCESS, // has no track. It hands its inputs to some banks, and all others wait for those
    GATE_READ,   // the word from one of those banks, whose last slot is level with the wavefront
    GATE_AND_NOT,
    GATE_OR,
    GATE_XOR,
    GATE_AND,
    GATE_KINDS,
} GateKind;

typedef struct {
    bool is_source; // its track starts at plane 0
    uint32_t arity;
    uint32_t table; // of one with two inputs, as in logic.h
    // Each plane is three rows of three cells, with the first pin on the left.
    const char *planes[SHAPE_MOST_PLANES];
} GateType;

extern const GateType gate_types[GATE_KINDS];

// A place across the direction of travel.
typedef struct {
    int32_t u, v;
} GridPoint;

typedef struct {
    GridPoint pins[2];
    Vec3 cells[SHAPE_MOST_CELLS]; // as planes after the pins', u, v
    int32_t count;
    int32_t delay; // from the pins to the output
} Shape;

// Relative to the site's middle, and turned by quarters. A buffer's one pin is its output.
Shape shape_of(GateKind kind, int32_t turns);

// A delay line loses an even number of generations, since it goes forwards, back and forwards
// again. From the middle of a site, it is back there after so many planes.
static inline int32_t delay_line_planes(int32_t delay)
{
    return delay / 2 + 4;
}

Shape shape_of_delay(int32_t delay);

// In steps to any of the 8 neighbours.
static inline int32_t grid_point_distance(GridPoint a, GridPoint b)
{
    return MAX(abs(a.u - b.u), abs(a.v - b.v));
}

static inline int32_t grid_point_manhattan(GridPoint a, GridPoint b)
{
    return abs(a.u - b.u) + abs(a.v - b.v);
}

// About how long a wire takes among other tracks, where it cannot always slant.
static inline int32_t grid_point_travel(GridPoint a, GridPoint b)
{
    return (grid_point_distance(a, b) + grid_point_manhattan(a, b)) / 2;
}
