// What a fitted circuit remembers of its source: its signals, and the label that each cell serves.
#pragma once

#include "synth/fit/draft.h"

// `circuit` has all its wire.
bool fit_record_names(const Schematic *schematic, const GatePlan *plan, const Netlist *netlist,
                      const Logic *logic, Circuit *circuit, Error *error);
