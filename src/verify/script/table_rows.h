// The lines of a table that give its values: the header, rows, and `for`.
#pragma once

#include "verify/script/lines.h"

// A table's header, or one of its rows.
bool line_arrow(const Line *line);
bool line_for(const Line *line);
// Whether some row checks an output.
bool table_checks_something(const Table *table);
