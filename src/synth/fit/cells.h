// The gates that are placed one by one. Unlike those of a wavefront, they may point any way.
//
// All but the AND are fail-safe: whichever one cell is cut, and whatever a hit of radius 1 takes,
// the gate sends nothing back to an input, does not ring, and fires on time or not at all. A fault
// can then only make a value wrong, which a vote can put right. They owe that to spare cells. A
// way is barred by four heads where three would do.
#pragma once

#include "circuit/circuit.h"

enum {
    FIT_SPACING = 6,    // generations after which every one of them is ready again
    DIODE_RECOVERY = 8, // from an electron at a diode's output until the next may leave there
};

typedef enum {
    FIT_AND_NOT,
    FIT_OR,
    FIT_XOR,
    FIT_AND,
    FIT_DIODE,
    FIT_GUARD,        // an AND-NOT and then a diode
    FIT_REGISTER,     // two cells of plain wire, at which a signal passes into the next cycle
    FIT_SET_REGISTER, // the same, with an electron in it
    FIT_KINDS,
} FitKind;

// Its ports are `a`, `b` if it has two inputs, and `out`, in that order. It records its latency.
Circuit *fit_cell_draw(FitKind kind, Error *error);
