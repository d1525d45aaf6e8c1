// Reads a netlist: Yosys's JSON, BLIF or AIGER.
#pragma once

#include "synth/verilog/sources.h"

#include <jansson.h>

// As Yosys's JSON, or NULL.
json_t *netlist_file_read(const VerilogSources *sources, Error *error);
