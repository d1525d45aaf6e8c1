// The line of text in which a .vox (as an object's name) or a PNG (as a text chunk) keeps what its
// format has no field for: "wwsim 1 generation=40 neighborhood=26 conductor=ffff00 ...".
// Version 2 is written only for timing: "latency=9 spacing=5 in=a,b out=out".
#pragma once

#include "image/slice.h"

typedef struct {
    uint64_t generation;
    Neighborhood neighborhood;
    Scheme scheme;
    Timing timing;
    Span ports[PORT_DIRECTIONS]; // lists of names, in the parsed text
    Vec3 size;                   // pictures only
    Slicing slicing;             // pictures only
} Settings;

bool settings_recognize(Span text);
bool settings_parse(Span text, Settings *settings, Error *error);
// Gives the circuit's ports their directions. Returns how many listed names are no ports.
size_t settings_direct_ports(const Settings *settings, Circuit *circuit);
// `slicing` is NULL unless the text is for a picture.
char *settings_format(const Circuit *circuit, const Slicing *slicing) NEVER_NULL;
