// Makes a path longer by an exact number of cells. It replaces short stretches by hairpins, each
// found by a depth-first search, working from the path's end towards its start and round again.
#pragma once

#include "synth/route/routes.h"

// The route has a path, and is not laid. Hairpins keep inside `core`, and off busy cells, where
// they can. They touch other routes only if there is no other way, and then where the toll is low.
// The path stays shorter than was asked if there is too little room even so.
bool detour_lengthen(Space *space, Route *route, size_t extra, Box core, Error *error);
