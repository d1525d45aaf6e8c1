// From one module of Yosys's JSON to a netlist.
#pragma once

#include "build/netlist/module.h"
#include "build/netlist/netlist.h"

// Whether it needs no more synthesis.
bool import_is_ready(const json_t *module);
// What cannot be built is refused by name. The netlist comes out sorted; free it whatever the
// result.
bool import_module(const json_t *module, Netlist *netlist, Error *error);
