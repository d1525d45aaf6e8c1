// Finds a route's path, from anywhere on its net to its goal: A* over the 26 neighbours. It touches
// no fixed wire, and pays the space's toll to touch other routes.
#pragma once

#include "synth/route/routes.h"

typedef enum {
    SEARCH_EARLY,    // arrives early, by straight runs and with little new wire
    SEARCH_ON_TIME,  // arrives by the deadline, with little new wire even once it is padded
    SEARCH_EARLIEST, // whatever the tolls
} SearchAim;

typedef struct {
    Routes *routes;
    uint32_t route; // which is not laid
    SearchAim aim;
    int64_t deadline; // for SEARCH_ON_TIME: the greatest age at the goal
} Search;

// Sets the route's path, fork and first age. The path is left empty if none is found.
bool search_path(const Search *search, Error *error);
