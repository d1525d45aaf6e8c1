// Arrays that a clocked block writes with `=`:
//
//     always @(posedge clk) if (write) ram[at] = data; else word <= ram[at];
//
// Yosys takes one apart into registers if the block's text reads it anywhere after such a write.
// But unless the block can get from the write to the read, `=` means the same as `<=`, with which
// the array stays a memory.
#pragma once

#include "synth/verilog/syntax.h"

typedef struct {
    const SyntaxNode *module, *declaration;
    size_t writes;              // with `=`
    const SyntaxNode *obstacle; // what would act otherwise if they were `<=`, or NULL
} BlockingArray;

typedef ARRAY(BlockingArray) BlockingArrays;

// Adds those of the module.
void blocking_find(const SyntaxNode *module, BlockingArrays *arrays);
// The text with `<=` for the writes to each array that has no obstacle, or else to all. No line
// moves.
char *blocking_defer(Span text, const BlockingArrays *arrays, bool ignores_obstacles) NEVER_NULL;
