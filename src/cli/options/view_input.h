// The options with which `render` and `view` pick what to show, and what its colours mean.
#pragma once

#include "circuit/duration.h"
#include "render/coloring.h"
#include "verify/view_input.h"

typedef struct {
    char *filter;
    int32_t row;
    Duration exposure, from;
    ColorBy color_by;
} ViewInputArguments;

extern const Option view_input_options[];

ViewSource view_input_source(const ViewInputArguments *arguments, const char *path,
                             const LoadOptions *loading);
// As view_input_load, and prints the warnings.
bool view_input_load_and_warn(const ViewSource *source, const SimOptions *options, ViewInput *input,
                              Error *error);
// Checks that the circuit can be coloured as they ask, and finds the length of an exposure.
bool view_input_check_colors(const ViewInputArguments *arguments, const Circuit *circuit,
                             uint32_t *exposure, Error *error);
