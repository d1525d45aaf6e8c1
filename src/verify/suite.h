// Runs the tests of one .wwtest file.
#pragma once

#include "formats/file_plan.h"
#include "sim/sim.h"
#include "verify/report/result.h"
#include "verify/script/script.h"
#include "verify/script/source.h"

typedef struct {
    SimOptions sim;
    // Every test runs on each, and they must agree. A lone NULL is auto.
    const EngineClass *engines[ENGINE_COUNT];
    size_t engine_count;
    Substitute substitute;
    const char *filter;    // or NULL
    const char *artifacts; // a folder, or NULL

    bool update;
    const FilePlan *protected_files; // from `update`: the scripts and circuits of the whole run
    Names *settled;                  // with `update`: the golden files matched or written so far
} SuiteOptions;

// Threads may run different files at once, unless an engine uses GL or `update` is set.
FileResult suite_run_file(const ScriptSource *source, size_t number, const SuiteOptions *options);
// The same, for a caller that has more to do with the script. It must be zeroed, and then freed.
FileResult suite_run_script(const ScriptSource *source, size_t number, const SuiteOptions *options,
                            Script *script);
void file_result_free(FileResult *result);
