// Lays logic out gate by gate, as a design's parts are. That is slower than a wavefront, but the
// result can take any shape, have its ports anywhere, and survive a cut.
#pragma once

#include "synth/design/fitting.h"
#include "synth/product.h"
#include "synth/verilog/sources.h"

enum {
    FIT_MOST_GATES = 6000 // and registers, with all their copies
};

// Whether the logic is of a size and kind for this, if it need not survive.
bool fit_suits(const Logic *logic);
// `name` is that of its source. Free `product` whatever the result.
bool fit_logic(const Logic *logic, const char *name, const Fitting *fitting, Product *product,
               Error *error);
