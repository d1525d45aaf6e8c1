// Chooses for each memory of the source whether it becomes gates or banks.
#pragma once

#include "circuit/packing.h"
#include "logic/logic.h"

enum {
    MOST_BITS_IN_A_RAM = 1 << 20,
    MOST_BITS_IN_BANKS = 1 << 21,  // of one circuit, with all copies and unused places
    MOST_BITS_IN_REGISTERS = 8000, // of one memory
};

typedef enum {
    STYLE_ANY,
    STYLE_BLOCK, // banks
    STYLE_LOGIC, // gates
} MemoryStyle;

// What the source says about a memory, beyond its logic.
typedef struct {
    MemoryStyle style;
    bool is_from_file;
    char *place; // "file:line: ", or empty
} MemoryHints;

typedef struct {
    WordPacking packing;
    Indices reads; // those that anything needs
    bool is_banked;
    bool holds_write; // for a cycle, since it depends on what a bank gives
} MemoryPlan;

// Both lists are by memory. A memory that is to be banked is left with one write port at most, and
// one that nothing reads with none. Free the plans whatever the result.
bool memories_plan(Logic *logic, const MemoryHints *hints, MemoryPlan *plans, Error *error);
