// Puts Yosys's complaints about Verilog into the terms of the source, with a file and a line.
#pragma once

#include "synth/verilog/syntax.h"

// `syntax` is the design's, as far as it has been read from `text`.
void wording_explain(Span text, const Syntax *syntax, Error *error);
void wording_tidy(Strings *warnings);
// Keeps the first few, and says how many more there were.
void wording_shorten(Strings *warnings);
// The number of the line that a message begins with, as in "a.v:12: ", or 0.
uint64_t wording_line(const char *message);
