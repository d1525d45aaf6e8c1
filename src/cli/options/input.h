// Loading a circuit for a command.
#pragma once

#include "formats/load.h"

#define LOADING_OPTIONS(Arguments)                                                                 \
    {                                                                                              \
        "Loading", load_option_table, offsetof(Arguments, loading)                                 \
    }

// Prints the warnings. Free `loaded` whatever the result.
bool input_load_any(const char *path, const LoadOptions *options, Loaded *loaded, Error *error);
// Also fails if there is no wire.
bool input_load(const char *path, const LoadOptions *options, Loaded *loaded, Error *error);

// An option need suit only one of the two.
bool input_load_pair(char *const paths[2], const LoadOptions *options, Loaded loaded[2],
                     Error *error);
// For a command that writes no file: standard output must not be its input.
bool input_check_alone(const char *path, Error *error);
