// Choosing a view that shows what a shot draws: the cells within its clip, perhaps without scenery.
#pragma once

#include "render/shot.h"

// Empty if the shot draws nothing of that brick, or of that circuit.
Box framing_brick_bounds(const Shot *shot, const Circuit *circuit, const Brick *brick);
Box framing_bounds(const Shot *shot, const Circuit *circuit);
// The side from which a box of this size shows best.
Angles framing_best_angles(Vec3 size);
// The same for a circuit whose drawn part has that size, but from in front of an upright display.
Angles framing_choose_angles(const Circuit *circuit, Vec3 size);
// Fits it into the picture, at every azimuth that an orbit of so many degrees passes.
void framing_fit(Shot *shot, const Circuit *circuit, double orbit);
