// Finds a path from anywhere on a net to a wire cell, touching nothing else: A* over the 26
// neighbours, with every cell of the net as a start.
#pragma once

#include "synth/route/nets.h"

typedef enum {
    SEARCH_THRIFTY, // arrives by the deadline, with little new wire even once it is padded
    SEARCH_EARLY,   // arrives about as early as can be, by straight runs
    SEARCH_EARLIEST,
} SearchAim;

typedef struct {
    const Space *space;
    const Nets *nets;
    uint32_t net;
    Vec3 goal;
    SearchAim aim;
    int64_t deadline; // for SEARCH_THRIFTY: the greatest age at the goal
} Search;

// The path runs from a cell of the net to the goal, both included, and is left empty if none is
// found. `arrival` is the goal's age.
bool search_path(const Search *search, Path *path, int64_t *arrival, Error *error);
