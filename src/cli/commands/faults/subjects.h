// Gathers the tests of each circuit, from however many files, and makes sure that they pass.
#pragma once

#include "verify/faults/coverage.h"
#include "verify/suite.h"

typedef struct {
    const char *name;
    char *resolved_path;
    Coverage coverage;
} Subject;

typedef struct {
    ARRAY(Script) scripts;
    ARRAY(Subject) list;
} Subjects;

// Free `subjects` whatever the result.
bool subjects_gather(Subjects *subjects, const ScriptSources *sources, const SuiteOptions *options,
                     Error *error);
void subjects_free(Subjects *subjects);
