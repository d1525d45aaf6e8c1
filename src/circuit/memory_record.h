// What a circuit records of a memory of its source: the banks and the registers that hold its
// words. As a part of DebugInfo, it names cells and holds no values.
#pragma once

#include "base/array.h"
#include "circuit/packing.h"

typedef enum {
    STORAGE_GATES, // a ROM, whose words have gone into the logic
    STORAGE_REGISTERS,
    STORAGE_BANKS,
    STORAGES,
} MemoryStorage;

extern const char *const storage_names[STORAGES];

// At the start of a cycle, a register that holds 1 has an electron in these two cells. A bit that
// synthesis found to be constant has no register, and so is 0 unless it is inverted.
typedef struct {
    bool has_register, is_inverted;
    Vec3 head, tail;
} StoredBit;

typedef struct {
    char *name; // its path below the top module
    MemoryStorage storage;
    WordPacking packing;
    Indices banks; // in the circuit's list: all those of one copy, then those of the next
    // In registers, these are its words, each from the lowest bit. In banks, they are none or a
    // held write, which the banks will take in the next cycle: its entry, its data, and an enable
    // for each bit of the data.
    ARRAY(StoredBit) bits;
} MemoryRecord;

void memory_record_free(MemoryRecord *memory);

static inline size_t packing_held_bits(const WordPacking *packing)
{
    return packing_entry_bits(packing) + 2 * (size_t)packing->width;
}
