// The line of text in which a .vox (as an object's name) or a PNG (as a text chunk) keeps what its
// format has no field for: "wwsim 1 generation=40 neighborhood=26 conductor=ffff00 ...".
#pragma once

#include "image/slice.h"

typedef struct {
    uint64_t generation;
    Neighborhood neighborhood;
    Scheme scheme;
    Vec3 size;       // pictures only
    Slicing slicing; // pictures only
} Settings;

bool settings_recognize(Span text);
bool settings_parse(Span text, Settings *settings, Error *error);
// `slicing` is NULL unless the text is for a picture.
char *settings_format(const Circuit *circuit, const Slicing *slicing) NEVER_NULL;
