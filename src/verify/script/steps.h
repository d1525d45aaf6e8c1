// The lines of a test: pulse, run, cut, wire and expect.
#pragma once

#include "verify/script/lines.h"

bool line_pulse(const Line *line);
bool line_run(const Line *line);
bool line_edit(const Line *line);
bool line_expect(const Line *line);
