// Empties the modules that are no part of the design, such as a test bench among its files. Yosys
// could not even parse those.
//
// With a top module named, the design is all that it uses. Otherwise it is all that is used by the
// modules which are no test benches: those that have ports, but for a bench's own clock generator.
// A module that is there twice, as when a bench includes the design's file, is left out the second
// time.
#pragma once

#include "base/text.h"

// No line moves. `top` may be NULL. A user-defined primitive in the design is refused.
bool unused_empty(char **text, const char *top, Error *error);
