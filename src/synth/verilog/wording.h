// Puts Yosys's complaints about Verilog into the terms of the source, with a file and a line.
#pragma once

#include "synth/verilog/syntax.h"

// `syntax` is the design's, as far as it has been read.
void wording_explain(const Syntax *syntax, Error *error);
void wording_tidy(Strings *warnings);
// The number of the line that a message begins with, as in "a.v:12: ", or 0.
uint64_t wording_line(const char *message);
