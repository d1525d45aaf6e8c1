// Choosing a view that shows what a shot draws: the cells within its clip, perhaps without scenery.
#pragma once

#include "render/shot.h"

// Empty if the shot draws nothing.
Box framing_bounds(const Shot *shot, const Circuit *circuit);
// The side from which a circuit shows best if its drawn part has this size. That is the front, if
// it has an upright display.
Angles framing_choose_angles(const Circuit *circuit, Vec3 size);
// Fits it into the picture, at every azimuth that an orbit of so many degrees passes.
void framing_fit(Shot *shot, const Circuit *circuit, double orbit);
