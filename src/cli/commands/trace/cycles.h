// The view of a run as a table, with a row for each clock cycle. Rows are printed as they come.
#pragma once

#include "cli/commands/trace/arguments.h"

// Takes over `circuit`. `steps` is what --steps says, in generations.
bool cycles_trace(const TraceArguments *arguments, Circuit *circuit, uint64_t steps, Error *error);
