// Reads and sets the words of a circuit's memories, in its cells.
//
// Contents are bytes, word after word. Each word takes whole bytes, the least significant first.
#pragma once

#include "circuit/circuit.h"

// By its path, or by the end of the path if only one memory has that. NULL if there is none.
const MemoryRecord *contents_find(const Circuit *circuit, const char *name, Error *error);
// Fails unless the memory's words are stored in cells, and those are as they were built.
bool contents_check(const Circuit *circuit, const MemoryRecord *memory, Error *error);

// These need a circuit that is at the start of a cycle. A write that is held counts as done.
bool contents_read(const Circuit *circuit, const MemoryRecord *memory, uint8_t *bytes,
                   Error *error);
// If it fails, nothing has changed.
bool contents_write(Circuit *circuit, const MemoryRecord *memory, const uint8_t *bytes,
                    Error *error);
// Fails if one of the first words has a bit beyond the memory's width.
bool contents_check_words(const MemoryRecord *memory, const uint8_t *bytes, size_t words,
                          Error *error);

static inline size_t contents_word_size(const MemoryRecord *memory)
{
    return howmany(memory->packing.width, 8);
}

static inline size_t contents_size(const MemoryRecord *memory)
{
    return contents_word_size(memory) * memory->packing.depth;
}

// The generations that are left of the running cycle, for a circuit that has passed the check.
static inline uint64_t contents_wait(const Circuit *circuit)
{
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    return (cycle - circuit->generation % cycle) % cycle;
}
