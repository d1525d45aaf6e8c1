// The gates between logic and a bank. The logic has a signal for each bit, and a bank has all the
// bits of a word in one wire, one after another. Delays make the one from the other.
#pragma once

#include "synth/cells/mapper.h"

// Before any node is mapped.
void converters_add_banks(Mapper *mapper, const Logic *logic);
// The gate for one bit of a bank's word.
uint32_t converters_read_bit(Mapper *mapper, uint32_t bank, uint32_t bit);
// After all nodes are mapped. Banks that do not wait for each other share an access.
void converters_connect_banks(Mapper *mapper, const Logic *logic);
