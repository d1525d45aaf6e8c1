// A bank is the memory macro: a slab of tiles, each a loop of wire round which one row of 32 bits
// circulates. In each cycle it reads one row, and then writes any bits of one row. A memory of the
// source is made of one or more banks, with ordinary gates around them.
//
// A circuit records only the size and the place of each bank. Its cells follow from those, so their
// layout, in bank_layout.h, is part of the file format.
#pragma once

#include "circuit/geometry.h"

enum {
    BANK_WIDTH = 32,
    BANK_LEAST_ADDRESS_BITS = 2,
    BANK_MOST_ADDRESS_BITS = 14,
};

typedef struct {
    uint32_t address_bits; // it has a row for each address
    bool is_writable;
    Vec3 origin;
    Vec3 axes[3];   // of its layout, as steps of one cell in the circuit
    uint32_t start; // the generation in each cycle at which its access starts
} Bank;

typedef struct Circuit Circuit;
typedef struct Census Census;

static inline uint32_t bank_rows(const Bank *bank)
{
    return UINT32_C(1) << bank->address_bits;
}

// No other wire is in this box, but for what meets the pins on its face.
Box bank_box(const Bank *bank);
Census bank_census(const Bank *bank, const Circuit *circuit);
// Leaves only its pins. The circuit's bricks keep their numbers.
void bank_remove(const Bank *bank, Circuit *circuit);

// Whether the circuit has just the bank's wire there, and a cycle that holds its whole access.
bool bank_is_intact(const Bank *bank, const Circuit *circuit);

// These take a circuit that is at the start of a cycle, and in which the bank is intact. Reading
// fails if the bank holds any electron that is not a stored bit.
bool bank_read(const Bank *bank, const Circuit *circuit, uint32_t *rows);
void bank_write(const Bank *bank, Circuit *circuit, const uint32_t *rows);
