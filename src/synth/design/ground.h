// What the router starts from: a space that holds the components and their escapes, and a route
// for each link, by the same number.
#pragma once

#include "synth/design/route.h"
#include "synth/route/routes.h"

// The links have been timed, by estimate. Free `routes` whatever the result.
bool ground_prepare(Routes *routes, const Schematic *schematic, const Room *room, int32_t clearance,
                    Escape *escapes, Error *error);
