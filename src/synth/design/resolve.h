// From a design to its schematic: loads the parts, and finds what each name means.
#pragma once

#include "synth/design/schematic.h"

// Returns the circuit of a part line, before it is cropped or turned; or NULL. Verilog may come
// with a fitting. It is then laid out to suit that if it can be, and `is_fitted` says so.
typedef Circuit *PartLoader(void *context, const PartLine *part, const Fitting *fitting,
                            bool *is_fitted, Error *error);

// Free `schematic` whatever the result.
bool resolve_design(Schematic *schematic, const Design *design, PartLoader *load, void *context,
                    Strings *warnings, Error *error);
