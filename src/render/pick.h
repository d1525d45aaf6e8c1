// Which cell a pixel shows.
#pragma once

#include "circuit/circuit.h"
#include "render/shot.h"

// The first wire or opaque scenery on the pixel's ray, or else the first translucent scenery.
bool pick_cell(const Circuit *circuit, const Shot *shot, double x, double y, Vec3 *cell);
