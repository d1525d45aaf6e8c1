// The options with which `render` and `view` pick what to show, and what its colours mean.
#pragma once

#include "render/coloring.h"
#include "verify/feature.h"

typedef struct {
    char *filter;
    int32_t row, exposure;
    OptionalCount from;
    ColorBy color_by;
} FeatureArguments;

extern const Option feature_options[];

FeatureSource feature_source(const FeatureArguments *arguments, const char *path,
                             const LoadOptions *loading);
// As feature_load, and prints the warnings.
bool feature_load_and_warn(const FeatureSource *source, const SimOptions *options, Feature *feature,
                           Error *error);
uint32_t feature_exposure(const FeatureArguments *arguments, const Circuit *circuit);
