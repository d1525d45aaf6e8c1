// Where the words of a memory lie in banks. Files record only a WordPacking, so these rules are
// part of their format.
//
// A word's entry is the low bits of its address, as many as it takes to tell all the words apart.
// From its lowest bit up, an entry is made of a column, a row and a level. Narrow words lie side by
// side in a row, and the column chooses one. A word that is wider than a bank is cut into slices,
// each in a bank of its own. A memory that is deeper than any bank has such banks for each level.
#pragma once

#include "circuit/bank.h"

typedef struct {
    uint32_t width, depth;
    int32_t first; // the address of the first word
    uint32_t column_bits;
} WordPacking;

typedef struct {
    uint32_t bank; // counted slice by slice, and then level by level
    uint32_t row, place;
} BankBit;

static inline uint32_t packing_entry_bits(const WordPacking *packing)
{
    return packing->depth > 1 ? 32 - (uint32_t)__builtin_clz(packing->depth - 1) : 0;
}

// `word` counts from the first.
static inline uint32_t packing_entry(const WordPacking *packing, uint32_t word)
{
    return ((uint32_t)packing->first + word) & ((UINT32_C(1) << packing_entry_bits(packing)) - 1);
}

// Whether the columns fit in a row, and none of them is needless.
static inline bool packing_is_valid(const WordPacking *packing)
{
    return !packing->column_bits ||
           (packing->column_bits <= packing_entry_bits(packing) &&
            (uint64_t)packing->width << packing->column_bits <= BANK_WIDTH);
}

// The address bits of each bank. Those that an entry lacks are 0.
static inline uint32_t packing_row_bits(const WordPacking *packing)
{
    const uint32_t rest = packing_entry_bits(packing) - packing->column_bits;
    return MIN(MAX(rest, BANK_LEAST_ADDRESS_BITS), BANK_MOST_ADDRESS_BITS);
}

static inline uint32_t packing_level_bits(const WordPacking *packing)
{
    const uint32_t rest = packing_entry_bits(packing) - packing->column_bits;
    return rest - MIN(rest, packing_row_bits(packing));
}

static inline uint32_t packing_slices(const WordPacking *packing)
{
    return howmany(packing->width, BANK_WIDTH);
}

// That hold one copy of the memory.
static inline uint32_t packing_banks(const WordPacking *packing)
{
    return packing_slices(packing) << packing_level_bits(packing);
}

static inline BankBit packing_locate(const WordPacking *packing, uint32_t entry, uint32_t bit)
{
    const uint32_t column = entry & ((UINT32_C(1) << packing->column_bits) - 1);
    const uint32_t rest = entry >> packing->column_bits, row_bits = packing_row_bits(packing);
    return (BankBit){(rest >> row_bits) * packing_slices(packing) + bit / BANK_WIDTH,
                     rest & ((UINT32_C(1) << row_bits) - 1),
                     column * packing->width + bit % BANK_WIDTH};
}
