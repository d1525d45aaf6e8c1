// Test results in the Test Anything Protocol, version 13.
#pragma once

#include "verify/report/result.h"

void tap_begin(FILE *stream);
// Tests are numbered from 1, across files.
void tap_write_test(FILE *stream, size_t number, const char *path, const TestResult *test);
void tap_write_comment(FILE *stream, const char *text);
void tap_end(FILE *stream, size_t tests);
