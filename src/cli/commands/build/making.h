// From the sources to a circuit, in whichever way the options call for.
#pragma once

#include "cli/commands/build/arguments.h"
#include "verify/faults/survival.h"

// For --survive it also sets the survival's plain cells. Free `product` whatever the result.
bool making_build(const BuildArguments *arguments, const Strings *sources, Product *product,
                  Survival *survival, Error *error);
// Fails if the product does not survive.
bool making_show_survival(const Product *product, bool is_quiet, Survival *survival, Error *error);
