// From the sources to one flat module of word-wide cells, of which nothing is yet optimised away.
#pragma once

#include "synth/product.h"
#include "synth/verilog/hazards.h"
#include "synth/verilog/review.h"

typedef struct {
    json_t *design, *module;
    Hazards hazards;
} Elaborated;

// These add to the product's warnings and files. Free `result` whatever the result.
bool elaborate_verilog(const VerilogSources *sources, const Preprocessed *design,
                       const Review *review, Elaborated *result, Product *product, Error *error);
bool elaborate_netlist(const VerilogSources *sources, const char *top, Elaborated *result,
                       Product *product, Error *error);
void elaborated_free(Elaborated *elaborated);
