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
    Strings ports;      // NAME=X,Y,Z
    Strings contents;   // of memories: NAME=FILE
    const char *beside; // the test or design that names those files, or NULL
    TimingOverride timing;
    bool as_drawn;
} LoadOptions;

// To be freed.
char *load_options_contents_path(const LoadOptions *options, size_t number) NEVER_NULL;

extern const Option load_option_table[];
OptionParser option_neighborhood;
