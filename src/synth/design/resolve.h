// From a design to its schematic: loads the parts, and finds what each name means.
#pragma once

#include "synth/design/parts.h"

// Free `schematic` whatever the result.
bool resolve_design(Schematic *schematic, const Design *design, PartLoader *load, void *context,
                    Strings *warnings, Error *error);
