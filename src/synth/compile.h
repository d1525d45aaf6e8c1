// From logic to a circuit, laid out as a wavefront: see route/grid.h.
#pragma once

#include "synth/product.h"

// Free `product` whatever the result.
bool compile_logic(const Logic *logic, Product *product, Error *error);
