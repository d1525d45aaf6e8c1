// How to read a circuit: the options of every command, and of a test's `circuit` line.
#pragma once

#include "circuit/circuit.h"
#include "circuit/duration.h"
#include "formats/symbols.h"

// Zero leaves a setting to the file.
typedef struct {
    Neighborhood neighborhood;
    const NamedScheme *named_scheme;
    Scheme colors; // a list that is not empty replaces the scheme's
    StateSymbols states;
    int32_t layers, layers_across, cell_size;
    Strings ports; // NAME=X,Y,Z
    TimingOverride timing;
    bool as_drawn;
} LoadOptions;

extern const Option load_option_table[];
OptionParser option_neighborhood;
