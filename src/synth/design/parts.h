// Loads a design's parts, each source once, and makes components of them.
#pragma once

#include "synth/design/schematic.h"

// Returns the circuit of a part line, before it is cropped or turned; or NULL. Verilog may come
// with a fitting. It is then laid out to suit that if it can be, and `is_fitted` says so.
typedef Circuit *PartLoader(void *context, const PartLine *part, const Fitting *fitting,
                            bool *is_fitted, Error *error);

// `names` receives those of the parts, in their order.
bool parts_add(Schematic *schematic, PartLoader *load, void *context, Names *names, Error *error);
