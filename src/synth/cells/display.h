// Draws a lamp, a digit or a matrix.
//
// Each pixel is a ring of six cells that holds one electron or none, and feeds a winding wire, the
// pixel's face. The rings sit at the crossings of a crossbar behind the faces:
//
//     write  row[1]  row[0]    data[1]  data[0]
//       |      |       |          |        |
//       +---and-not-and-not-----pixel----pixel      row 0
//       +---and-not---and-------pixel----pixel      row 1
//       +-----and---and-not-----pixel----pixel      row 2
//
// A pulse on a row empties its rings, and refills those whose column has a pulse too. All wire goes
// one cell right or down in each generation, so the two pulses meet on time at every crossing.
#pragma once

#include "circuit/circuit.h"

// It faces towards low y. It stores its inputs when its port `write` is pulsed; or, if `clock` is
// not 0, it has no such port and stores them every so many generations, a multiple of PIXEL_PERIOD.
// NULL if memory is out.
Circuit *display_draw(DisplayShape shape, int32_t clock, Error *error);
