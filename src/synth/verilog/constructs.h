// Refuses Verilog that no circuit can follow, and that Yosys would pass over in silence, build
// wrongly, or call a syntax error.
#pragma once

#include "base/text.h"

// `text` is the preprocessed design, without its test benches.
bool constructs_check(Span text, Error *error);
// For a name that nothing declares, Yosys makes a wire of one bit and warns. That is what Verilog
// asks only of a plain name.
bool constructs_check_names(const Strings *warnings, Error *error);
