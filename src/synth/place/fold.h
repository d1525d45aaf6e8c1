// Draws a layout, folded into its legs, as a circuit.
#pragma once

#include "synth/place/layout.h"

// Sets the product's circuit, with its ports, timing and names, and the cells of its registers.
bool fold_layout(const Layout *layout, const Netlist *netlist, const Logic *logic, Product *product,
                 Error *error);
