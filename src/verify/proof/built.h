// Verifies what a build has made, before it is written.
#pragma once

#include "synth/product.h"

// A circuit with logic is proved equal to it, if that is decided in a time that suits a build of so
// many seconds. Any other is run on all the rows of its check. Fails if the circuit is wrong.
bool product_verify(Product *product, double build_seconds, Error *error);
