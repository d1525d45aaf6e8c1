// The test bench with which Icarus Verilog runs a design's source.
#pragma once

#include "synth/verilog/import.h"
#include "synth/verilog/preprocess.h"

#include <jansson.h>

#define BENCH_MODULE "wwsim_bench"

typedef struct {
    const Preprocessed *design;
    const char *top_name;
    const json_t *elaborated; // the flat module
    const TopModule *top;
} TestBench;

// A circuit's registers and memories start at 0 where a simulator's are unknown. These statements
// make them 0, one on each line. A line is empty where that cannot be done.
Strings test_bench_list_clearings(const TestBench *bench);
// The design's text, without what only Yosys understands.
char *test_bench_write_design(const TestBench *bench);
// For each row of the file `inputs` the bench writes a line to `outputs`. Both have a digit for
// each port, in the logic's order. The clearings stand on the first lines of the text.
char *test_bench_write(const TestBench *bench, const Strings *clearings, size_t rows,
                       const char *inputs, const char *outputs);
