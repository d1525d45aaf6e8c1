// Finds out which faults of one circuit its tests catch. Short tests go first, and each is played
// only on the faults that are still missed.
#pragma once

#include "sim/sim.h"
#include "verify/faults/batch.h"

typedef struct {
    FaultList fault_list;
    ARRAY(FaultTest) tests;
    bool *caught; // by fault, after coverage_measure
    size_t caught_count;
    // The tests say that the machine does its job, so a fault that they catch is a fatal one.
    bool seeks_fatal;
} Coverage;

// The circuit must have the cells of `fault_list.circuit`, and outlive the coverage.
bool coverage_add_test(Coverage *coverage, const Circuit *circuit, const Test *test, Error *error);
void coverage_free(Coverage *coverage);

typedef struct {
    Pool *pool;
    SimOptions sim; // for the faults that run alone
    // It counts pairs of a fault and a test. Threads take turns to call it.
    void (*progress)(void *context, uint64_t done, uint64_t total); // may be NULL
    void *progress_context;
} CoverageOptions;

bool coverage_measure(Coverage *coverage, const CoverageOptions *options, Error *error);

// The faults that reports and maps point out: those that are missed, or else those that are fatal.
static inline bool coverage_flags(const Coverage *coverage, size_t fault)
{
    return coverage->caught[fault] == coverage->seeks_fatal;
}

static inline size_t coverage_flagged_count(const Coverage *coverage)
{
    return coverage->seeks_fatal ? coverage->caught_count
                                 : coverage->fault_list.sites.count - coverage->caught_count;
}

static inline double coverage_percent(const Coverage *coverage)
{
    const size_t faults = coverage->fault_list.sites.count;
    return faults ? 100.0 * (double)coverage->caught_count / (double)faults : 100;
}
