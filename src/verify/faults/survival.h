// Shows that a built circuit survives any single cut, by playing the rows of the build's own check
// with each cell missing in turn. An output that fires at any other time counts as changed.
#pragma once

#include "synth/product.h"
#include "verify/faults/coverage.h"

typedef struct {
    uint64_t plain_cells; // of the same circuit, built not to survive; or 0
    size_t rows, cuts;
    size_t hits, fatal_hits; // of radius 1, that leave the ports' cells alone
} Survival;

// Fails if a cut is fatal.
bool survival_measure(const Product *product, const CoverageOptions *options, Survival *survival,
                      Error *error);
