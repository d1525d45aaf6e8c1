// The maps that `faults` writes: as voxels, or rendered.
#pragma once

#include "cli/options/shot.h"
#include "formats/file_plan.h"
#include "verify/faults/coverage.h"

// Adds them to the plan, and checks it.
bool maps_plan(const Strings *paths, FilePlan *plan, Error *error);
// Finds out, before the work, whether they can be made of this circuit.
bool maps_check(const Strings *paths, const ShotArguments *shot, const Circuit *circuit,
                Error *error);
bool maps_write(const Strings *paths, const ShotArguments *shot, const Coverage *coverage,
                Error *error);
