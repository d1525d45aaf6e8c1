// Loops that clear a memory before anything else has set it:
//
//     initial for (i = 0; i < WORDS; i = i + 1) ram[i] = 0;
//
// Yosys needs minutes and gigabytes to unroll one over a large memory. A memory starts as zeroes
// anyway, so the loop's body is left out.
#pragma once

#include "base/names.h"
#include "synth/verilog/module.h"

// The text for Yosys, in which nothing moves. `cleared` gains the names that were assigned to.
char *clearing_remove(Span text, Names *cleared) NEVER_NULL;
// The text alone cannot tell a memory from a vector, or from an array that Yosys takes apart, and
// those do need their values. This says whether the flat module has none such by these names.
bool clearing_was_of_memories(const json_t *module, const Names *cleared);
