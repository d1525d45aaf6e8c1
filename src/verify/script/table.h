// The lines of a table: latency, every, the header and the rows.
#pragma once

#include "verify/script/lines.h"

bool line_latency(const Line *line);
bool line_every(const Line *line);
// A table's header, or one of its rows.
bool line_arrow(const Line *line);
// Once all its lines have been read.
bool table_check(const Test *test, Error *error);
// A table with no latency of its own takes the circuit's, and with it the circuit's cycle.
void table_take_timing(Table *table, const Timing *timing);
