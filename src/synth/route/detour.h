// Makes a path longer by an exact number of cells. It replaces short stretches by hairpins, each
// found by a depth-first search, working from the path's end towards its start and round again.
#pragma once

#include "synth/route/space.h"

// All the path's cells are wire in `space`, before and after; its two ends stay. It needs room in
// its array for `extra` more. Hairpins keep inside `core`, and off busy cells, where they can.
// Returns false, with the path perhaps longer than it was, if there is too little room.
bool detour_lengthen(Space *space, Path *path, size_t extra, Box core);
