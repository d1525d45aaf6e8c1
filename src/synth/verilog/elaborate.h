// From the sources to one flat module of word-wide cells, of which nothing is yet optimised away.
#pragma once

#include "synth/verilog/hazards.h"
#include "synth/verilog/review.h"

typedef struct {
    json_t *design, *module;
    Hazards hazards;
} Elaborated;

typedef struct {
    Strings *warnings, *files_read;
} Findings;

// Free `result` whatever the result.
bool elaborate_verilog(const VerilogSources *sources, const Preprocessed *design,
                       const Review *review, Elaborated *result, Findings findings, Error *error);
bool elaborate_netlist(const VerilogSources *sources, const json_t *design, const char *top,
                       Elaborated *result, Strings *warnings, Error *error);
void elaborated_free(Elaborated *elaborated);
