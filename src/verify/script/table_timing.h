// The lines of a table that say when it looks: latency, every and strict.
#pragma once

#include "verify/script/lines.h"

bool line_latency(const Line *line);
bool line_every(const Line *line);
bool line_strict(const Line *line);
// Once all its lines have been read, gives each pin its window, and checks the table. One with no
// latency of its own takes the circuit's, and with it the circuit's cycle.
bool table_finish(Test *test, const Circuit *circuit, Error *error);
// Fails if rows that start then would miss the circuit's cycle. It would not see them, and a table
// that expects silence would pass.
bool table_check_phase(const Test *test, const Timing *timing, uint64_t start, Error *error);
