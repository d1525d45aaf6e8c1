// What a failed test leaves behind for a person to look at.
#pragma once

#include "verify/judge/test_run.h"

// A glob of all the files that are written.
#define ARTIFACT_NAMES "+([0-9])-*.@(actual.ww|actual.vox|diff.png|vcd|rows.txt|html)"

typedef struct {
    const char *folder;
    const char *script;
    size_t script_number; // sets apart equal file names
    FILE *report;         // in which the files are named
} ArtifactPlace;

// Plays a failed test again, this time with every port watched. It writes the state at the first
// failure, a picture of how that differs from the golden state (or else from `loaded`), a waveform
// that holds every failure, for a table the report of all its wrong rows, and a page that replays
// the first failure.
bool artifacts_write(const ArtifactPlace *place, const TestRun *failed, const Circuit *loaded,
                     Error *error);
