// Yosys's cell for a whole memory. Each of its pins has the bits of all its ports, one after
// another.
#pragma once

#include "synth/memory/plan.h"
#include "synth/verilog/module.h"

// Adds it to the logic, without its ports. Its reads must have no clock, and its writes one.
bool yosys_memory_add(const json_t *cell, Logic *logic, Error *error);
// Free its place.
MemoryHints yosys_memory_hints(const json_t *cell);
size_t yosys_memory_address_bits(const json_t *cell);
bool yosys_memory_writes_on_rise(const json_t *cell, size_t port);
