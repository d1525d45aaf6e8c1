// The options with which `render` and `view` pick what to show, and what its colours mean.
#pragma once

#include "render/coloring.h"
#include "verify/view_input.h"

typedef struct {
    char *filter;
    int32_t row, exposure;
    OptionalCount from;
    ColorBy color_by;
} ViewInputArguments;

extern const Option view_input_options[];

ViewSource view_input_source(const ViewInputArguments *arguments, const char *path,
                             const LoadOptions *loading);
// As view_input_load, and prints the warnings.
bool view_input_load_and_warn(const ViewSource *source, const SimOptions *options, ViewInput *input,
                              Error *error);
uint32_t view_input_exposure(const ViewInputArguments *arguments, const Circuit *circuit);
