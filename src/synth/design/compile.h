// From a design to a circuit.
#pragma once

#include "synth/design/resolve.h"
#include "synth/product.h"

// `confines` may be NULL. It gains those of the design. Free `product` whatever the result.
bool design_compile(const Design *design, PartLoader *load, void *context, Confines *confines,
                    Product *product, Error *error);
