// A circuit's coverage, in words and as JSON.
#pragma once

#include "verify/faults/coverage.h"

#include <jansson.h>

// Such as "cut", "hit" or "short".
const char *report_error_name(const FaultList *fault_list);
// Rounded down, so that only a circuit with no fault missed shows 100.
double report_percent(const Coverage *coverage);
bool report_print(const char *name, const Coverage *coverage, FILE *stream, Error *error);
// NULL if memory is out.
json_t *report_json(const char *name, const Coverage *coverage, Error *error);
