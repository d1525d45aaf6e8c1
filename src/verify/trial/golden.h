// `expect state FILE`, and --update.
#pragma once

#include "formats/file_plan.h"
#include "verify/trial/finding.h"

// With --update.
typedef struct {
    const FilePlan *protected_files; // which it must never write
    Names *settled;                  // nor these, resolved, which an earlier line needs as they are
    Strings *updated;
} GoldenUpdate;

// Sets the finding's kind if the file is missing or differs, and `update`, which may be NULL, has
// not mended that. The caller frees `golden` whatever the result.
bool golden_judge(const Circuit *actual, const char *path, const GoldenUpdate *update,
                  Loaded *golden, Finding *finding, Error *error);
