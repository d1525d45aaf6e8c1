// From a netlist to a circuit, laid out as a wavefront: see field.h.
#pragma once

#include "build/netlist/netlist.h"
#include "build/product.h"

// The netlist must be sorted. Free `product` whatever the result.
bool wavefront_compile(const Netlist *netlist, Product *product, Error *error);
