// The outcome of the tests of one file.
#pragma once

#include "base/text.h"

typedef struct {
    char *name;
    uint64_t line;
    double seconds;
    char *report;   // NULL if it passed
    ErrorKind kind; // set if the test itself, or the machine, was at fault and not the circuit
} TestResult;

typedef struct {
    const char *path;
    ARRAY(TestResult) tests; // a broken file is one result
    Strings warnings, updated;
} FileResult;
