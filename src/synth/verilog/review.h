// Looks in a design's syntax for what synthesis would take otherwise than a simulator, and would
// leave no trace of.
#pragma once

#include "base/names.h"
#include "synth/verilog/blocking.h"
#include "synth/verilog/preprocess.h"

typedef struct {
    Syntax syntax;
    char *top;
    Names scheduled; // the variables that a nonblocking assignment sets
    // The places of the assignments to a memory that come before a $readmem into it.
    Names early_assignments;
    Names filled; // the memories that a $readmem fills
    BlockingArrays blocking;
} Review;

// Free `review` whatever the result.
bool review_parse(const Preprocessed *design, Review *review, Error *error);
bool review_design(const VerilogSources *sources, Review *review, Strings *warnings, Error *error);
void review_free(Review *review);
