// A circuit whose colours show which faults a coverage flags. Flagged cuts are its heads, so that
// they glow in a rendered picture, and scenery is left as a faint ghost.
#pragma once

#include "verify/faults/coverage.h"

#define MAP_CALM UINT32_C(0xff4c9fd8)
#define MAP_FLAGGED UINT32_C(0xffff5a14)
#define MAP_OTHER UINT32_C(0xffd8dce0) // wire that is no fault's site

// NULL if memory is out.
Circuit *map_of_coverage(const Coverage *coverage, Error *error);
