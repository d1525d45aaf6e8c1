// What a design records beside its ports: its keys, and the signals, regions and displays of its
// parts, each under the part's name.
#pragma once

#include "synth/design/route.h"

// `circuit` has the components, and not yet the new wire.
bool inherit_names(const Schematic *schematic, const Wires *wires, Circuit *circuit, Error *error);
