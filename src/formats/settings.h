// The line of text in which a .vox (as an object's name) or a PNG (as a text chunk) keeps what its
// format has no field for: "wwsim 1 generation=40 neighborhood=26 conductor=ffff00 ...".
// Version 2 is written only for timing: "latency=9 spacing=5 in=a,b out=out". Version 3 is written
// only for buses, signals and regions: "buses=a[7:0],b[0:3] names=chunk".
#pragma once

#include "image/slice.h"

typedef struct {
    uint64_t generation;
    Neighborhood neighborhood;
    Scheme scheme;
    Timing timing;
    Span ports[PORT_DIRECTIONS]; // lists of names, in the parsed text
    Span buses;                  // likewise
    bool has_names;              // signals or regions, in a chunk of their own
    Vec3 size;                   // pictures only
    Slicing slicing;             // pictures only
} Settings;

enum {
    VERSION_TIMING = 2, // of the settings, and of .ww
    VERSION_NAMES = 3,
    VERSION_LATEST = VERSION_NAMES,
};

// The oldest version that holds all that the circuit records.
int32_t settings_version(const Circuit *circuit);
bool settings_parse_version(Span text, int32_t *version);
bool settings_recognize(Span text);
bool settings_parse(Span text, Settings *settings, Error *error);
// Gives the circuit's ports their directions. Returns how many listed names are no ports.
size_t settings_direct_ports(const Settings *settings, Circuit *circuit);
bool settings_record_buses(const Settings *settings, Circuit *circuit, Error *error);
// `slicing` is NULL unless the text is for a picture.
char *settings_format(const Circuit *circuit, const Slicing *slicing) NEVER_NULL;
