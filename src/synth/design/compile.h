// From a design to a circuit.
#pragma once

#include "synth/design/schematic.h"
#include "synth/product.h"

// Free `product` whatever the result.
bool design_compile(const Design *design, PartLoader *load, void *context, Product *product,
                    Error *error);
