// What a user asks of a circuit's shape, beside what it does.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    char *name; // of a port
    Vec3 at;
    uint64_t line; // of the design that gives it, or 0
} PortPlace;

typedef ARRAY(PortPlace) PortPlaces;

typedef struct {
    const Circuit *hull; // or NULL. It is bare, and its coordinates are those of the result
    const char *hull_name;
    const Box *within; // or NULL
    const PortPlaces *places;
    bool survives; // any single cut

    // A part of a design takes none of the hull with it, and keeps clear of the design's other
    // parts. Its places are only where the design's links will come from.
    const Circuit *other_parts;
} Fitting;

// What the options add to a design. Opening the design adds its own lines in turn.
typedef struct {
    const char *hull_path; // or NULL
    PortPlaces places;
    Circuit *hull; // bare, once the design has been built in one
    Box within;
    bool has_within;
} Confines;

// Takes "NAME=X,Y,Z".
bool places_parse(PortPlaces *places, const char *text, Error *error);
// NULL if there is none.
PortPlace *places_find(const PortPlaces *places, const char *name);
// It copies the name. An earlier place of that name is replaced.
bool places_put(PortPlaces *places, PortPlace place, Error *error);
void places_free(PortPlaces *places);

void confines_free(Confines *confines);

// Only the scenery of a circuit, at its coordinates plus `at`; or NULL.
Circuit *fitting_strip(const Circuit *circuit, Vec3 at, Error *error);
