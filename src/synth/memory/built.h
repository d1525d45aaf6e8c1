// The named memories of a design, on their way through synthesis to the circuit's record of them.
#pragma once

#include "circuit/memory_record.h"
#include "synth/memory/plan.h"

typedef struct {
    MemoryRecord record; // with no bits yet
    bool holds_write;
    Literals bits; // that the record's will be; see built_memories_collect
} BuiltMemory;

typedef ARRAY(BuiltMemory) BuiltMemories;

// Makes gates or macros of all the logic's memories. `hints` is by memory.
bool built_memories_create(BuiltMemories *memories, Logic *logic, const MemoryHints *hints,
                           Error *error);
// As logic_sweep, but it assumes nothing of the registers that a load may change.
void built_memories_sweep(const BuiltMemories *memories, Logic *logic);
// Finds their registers, once the logic will not be restated again.
void built_memories_collect(BuiltMemories *memories, Logic *logic);
void built_memories_free(BuiltMemories *memories);
