// The faults that a coverage flags, grouped into stretches of sites that touch.
#pragma once

#include "verify/faults/coverage.h"

typedef struct {
    size_t sites;
    Vec3 ends[2]; // as far apart along the stretch as any two
} Stretch;

typedef ARRAY(Stretch) Stretches;

// The longest come first. Free `stretches` whatever the result.
bool stretches_find(const Coverage *coverage, Stretches *stretches, Error *error);
