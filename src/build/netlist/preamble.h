// The Verilog that carries a user's options to Yosys. Both return text to free, or NULL.
#pragma once

#include "base/text.h"

#define PREAMBLE_ROOT "wwsim_root"

// Each define is NAME or NAME=VALUE.
char *preamble_defines(const Strings *defines, Error *error);
// A module PREAMBLE_ROOT that holds `top`, with each NAME=VALUE of `parameters`. A value that is
// not a number is a string.
char *preamble_root(const char *top, const Strings *parameters, Error *error);
