// What a failed test leaves behind for a person to look at.
#pragma once

#include "verify/trial/trial.h"

// A glob of all the files that are written.
#define ARTIFACT_NAMES "+([0-9])-*.@(actual.ww|actual.vox|diff.png|vcd)"

typedef struct {
    const char *folder;
    const char *script;
    size_t script_number; // sets apart equal file names
    FILE *report;         // in which the files are named
} ArtifactPlace;

// Plays a failed trial again up to its failure, this time with every port watched. Then writes the
// actual state, a picture of how it differs from the golden state (or else from `loaded`), and a
// waveform.
bool artifacts_write(const ArtifactPlace *place, const Trial *failed, const Circuit *loaded,
                     Error *error);
