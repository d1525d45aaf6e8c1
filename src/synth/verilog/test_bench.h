// The test bench with which Icarus Verilog runs a design's source.
#pragma once

#include "synth/verilog/preprocess.h"
#include "synth/verilog/top.h"

#include <jansson.h>

#define BENCH_MODULE "wwsim_bench"

typedef struct {
    const Preprocessed *design;
    const char *top_name;
    json_t *elaborated; // the flat module
    const TopModule *top;
} TestBench;

// A circuit's registers and memories start at 0 where a simulator's are unknown, and a bus that
// nothing drives is 0. These statements make them so, one on each line. A line is empty where that
// cannot be done.
Strings test_bench_list_clearings(const TestBench *bench);
// The design's text, without what only Yosys understands.
char *test_bench_write_design(const TestBench *bench);
// For each row of the file `inputs` the bench writes a line to `outputs`. Both have a digit for
// each port, in the logic's order, and an output's line begins with one more: whether a bus was x
// in the cycle before, or is now. The clearings stand on the first lines of the text.
char *test_bench_write(const TestBench *bench, const Strings *clearings, size_t rows,
                       const char *inputs, const char *outputs);
