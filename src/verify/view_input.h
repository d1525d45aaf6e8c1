// What `render` and `view` show: a circuit, or a test of one that is replayed.
#pragma once

#include "formats/file_plan.h"
#include "formats/load.h"
#include "verify/replay.h"

typedef struct {
    const char *path;
    const LoadOptions *loading;
    ReplayChoice choice;
} ViewSource;

typedef struct {
    Loaded loaded; // its warnings too
    Replay replay; // all zeroes for a circuit
} ViewInput;

bool view_input_is_test(const ViewSource *source);
// Adds all that loading reads to the plan's inputs.
bool view_input_plan(const ViewSource *source, FilePlan *plan, Error *error);
// The circuit has wire. Free `input` whatever the result.
bool view_input_load(const ViewSource *source, const SimOptions *options, ViewInput *input,
                     Error *error);
void view_input_free(ViewInput *input);
