// Test results as JUnit XML, which CI servers display.
#pragma once

#include "verify/report/result.h"

bool junit_write(const char *path, const FileResult *files, size_t count, Error *error);
