// Finds .wwtest files, and runs the tests of one.
#pragma once

#include "sim/sim.h"

typedef struct {
    char *name;
    uint64_t line;
    double seconds;
    char *report; // NULL if it passed
    Fault fault;  // set if the test itself, or the machine, was at fault and not the circuit
} TestResult;

typedef struct {
    const char *path;
    ARRAY(TestResult) tests; // a broken file is one result
    Strings warnings, updated;
} FileResult;

typedef struct {
    SimOptions sim;
    // Every test runs on each, and they must agree. A NULL entry is auto.
    const EngineClass *engines[COUNT_OF(engine_classes)];
    size_t engine_count;
    const char *filter;    // or NULL
    const char *artifacts; // a folder, or NULL
    bool update;
    Strings circuits; // named by any script of the run
    Strings *settled; // with `update`: the golden files that the run has matched or written
} SuiteOptions;

// Appends `path`, or if it is a folder the .wwtest files below it.
bool suite_find(const char *path, Strings *files, Error *error);
// Threads may run different files at once, unless an engine uses GL or `update` is set.
FileResult suite_run_file(const char *path, size_t number, const SuiteOptions *options);
void file_result_free(FileResult *result);
