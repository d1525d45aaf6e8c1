// The memories of a logic graph.
//
// A read gives the word that a memory holds when the cycle begins, and any word if the address is
// out of range. The writes act when the registers store, one after another.
#pragma once

#include "logic/logic.h"

enum {
    MEMORY_MOST_ADDRESS_BITS = 32
};

// It copies the name and the first values, and takes no writes. Returns the memory's number.
uint32_t memories_add(Logic *logic, const LogicMemory *like);
// The same, but it has no name or label, and is no macro.
uint32_t memories_add_plain(Logic *logic, const LogicMemory *like);
// Returns the word's lowest bit. Each higher bit is the node after that.
Literal memories_read(Logic *logic, uint32_t memory, const Literal *address);
// It takes the write's lists.
void memories_write(const Logic *logic, uint32_t memory, MemoryWrite write);
// Whether two addresses of that memory are the same.
Literal memories_match(Logic *logic, uint32_t memory, const Literal *a, const Literal *b);

static inline size_t memory_bits(const LogicMemory *memory)
{
    return (size_t)memory->depth * memory->width;
}

// Of a memory that is at most 32 bits wide.
static inline uint32_t memory_first_word(const LogicMemory *memory, uint32_t number)
{
    uint32_t word = 0;
    for (uint32_t bit = 0; bit < memory->width; bit++)
        word |= (uint32_t)memory->initial[(size_t)number * memory->width + bit] << bit;
    return word;
}

static inline Literal word_bit(Literal lowest, uint32_t bit)
{
    return lowest + 2 * bit;
}
