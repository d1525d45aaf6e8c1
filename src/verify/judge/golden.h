// `expect state FILE`, and --update.
#pragma once

#include "formats/file_plan.h"
#include "verify/judge/finding.h"

// With --update.
typedef struct {
    const FilePlan *protected_files; // which it must never write
    Names *settled;                  // nor these, resolved, which an earlier line needs as they are
    Strings *updated;
} GoldenUpdate;

typedef struct {
    const Step *step;
    const Circuit *actual;
    const Map *uncompared;      // or NULL
    const GoldenUpdate *update; // or NULL
    bool test_has_failed;
} GoldenCheck;

// Loads the step's file, and says how to compare it with `actual`, as the first circuit of `diff`.
// With a box, the file may hold either the box alone or the whole circuit.
bool golden_load(const Step *step, const Circuit *actual, Loaded *golden, Diff *diff, Error *error);
// Sets the finding's kind if the file is missing or differs, and --update has not mended that. The
// caller frees `golden` whatever the result.
bool golden_judge(const GoldenCheck *check, Loaded *golden, Finding *finding, Error *error);
