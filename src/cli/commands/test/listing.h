// Test results on standard output, for people or as TAP.
#pragma once

#include "cli/command.h"
#include "verify/suite.h"

typedef struct {
    FILE *stream;
    bool tap, quiet;
    size_t passed, failed;
    ExitCode code;
} TestReport;

void test_report_begin(const TestReport *report);
void test_report_file(TestReport *report, const FileResult *file);
void test_report_end(const TestReport *report);
