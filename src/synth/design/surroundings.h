// A design's Verilog is laid out gate by gate in the design's hull, before its other parts are
// placed. This is what each such part finds there: the fixed parts, and those fitted before it.
#pragma once

#include "synth/design/design.h"

typedef struct {
    const Design *design;
    Circuit *hull, *parts;
    PortPlaces ports; // of those parts, as PART.PORT
    PortPlaces anchors;
} Surroundings;

// Free `surroundings` whatever the result.
bool surroundings_create(Surroundings *surroundings, const Design *design, const Circuit *hull,
                         Vec3 at, Error *error);
void surroundings_free(Surroundings *surroundings);
bool surroundings_add(Surroundings *surroundings, const char *name, const Circuit *part, Vec3 at,
                      Error *error);
// The fitting is good until the next call.
bool surroundings_fit(Surroundings *surroundings, const PartLine *part, Fitting *fitting,
                      Error *error);
