// Files that people take for circuits, and that wwsim does not read.
#pragma once

#include "base/text.h"

// Says what the file is and what to do with it, or NULL if it is nothing known.
const char *foreign_explain(Span content);
