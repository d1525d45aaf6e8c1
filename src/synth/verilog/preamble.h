// The Verilog that carries a user's options to Yosys and Icarus Verilog.
#pragma once

#include "base/text.h"

// Each define is NAME or NAME=VALUE. Returns text to free, or NULL.
char *preamble_defines(const Strings *defines, Error *error);
// Fails unless each is NAME=VALUE, and `top` (which may be NULL) could name a module.
bool preamble_check(const char *top, const Strings *parameters, Error *error);
// Whether a parameter's value is no number. If so, `*text` is the value without any quotes.
bool preamble_is_text(Span value, Span *text);
// Writes an instance `top` of a module, up to the list of its ports. All must have been checked.
void preamble_write_instance(FILE *stream, const char *module, const Strings *parameters);
