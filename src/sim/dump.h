// Reads a memory of a circuit at any generation.
#pragma once

#include "circuit/contents.h"
#include "os/pool.h"

// In the middle of a cycle it gives what that cycle leaves, for which it steps a copy on.
bool dump_memory(const Circuit *circuit, const MemoryRecord *memory, Pool *pool, uint8_t *bytes,
                 Error *error);
