// What `render` and `view` show: a circuit, or a test of one that is replayed.
#pragma once

#include "formats/file_plan.h"
#include "formats/load.h"
#include "verify/replay.h"

typedef struct {
    const char *path;
    const LoadOptions *loading;
    ReplayChoice choice;
} FeatureSource;

typedef struct {
    Loaded loaded; // its warnings too
    Replay replay; // all zeroes for a circuit
} Feature;

bool feature_is_test(const FeatureSource *source);
// Adds all that loading reads to the plan's inputs.
bool feature_plan(const FeatureSource *source, FilePlan *plan, Error *error);
// The circuit has wire. Free `feature` whatever the result.
bool feature_load(const FeatureSource *source, const SimOptions *options, Feature *feature,
                  Error *error);
void feature_free(Feature *feature);
