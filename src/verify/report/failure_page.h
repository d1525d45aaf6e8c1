// A page in which a failed test can be stepped through, up to its first failure.
#pragma once

#include "verify/judge/test_run.h"

// Where a test first went wrong, in terms that outlast the finding.
typedef struct {
    uint64_t generation;
    uint64_t reached; // by the run, when that was noticed
    bool is_in_table;
    size_t row;
    Series series;
} Failure;

Failure failure_of(const Finding *finding, const Test *test);

typedef struct {
    const char *script, *report;
    const TestRun *test_run;
    const Circuit *loaded;
    Failure failure;
} FailurePage;

// An error of the input says that the test is more than a page can hold.
bool failure_page_write(const FailurePage *page, const char *path, Error *error);
