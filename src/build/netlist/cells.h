// The cells of Yosys's library of gates that wwsim reads.
#pragma once

#include "build/netlist/netlist.h"

typedef enum {
    CELL_KIND_OTHER,
    CELL_KIND_NOTE,        // it only records where the others came from
    CELL_KIND_GATE,        // Y from A, and perhaps B
    CELL_KIND_MULTIPLEXER, // Y from A, B and S
    CELL_KIND_FLIP_FLOP,   // Q from D and C, and perhaps E and R
    CELL_KIND_LATCH,
    CELL_KIND_TRISTATE,
    CELL_KIND_ASYNCHRONOUS, // a flip-flop with an asynchronous set or load, or reset
} CellKind;

typedef struct {
    CellKind kind;
    uint32_t table; // of a gate; for a multiplexer, what is done to its result
    bool rising;
    bool has_enable, enabled_by;
    bool has_reset, reset_by, reset_value, reset_needs_enable;
} CellType;

CellType cell_type(const char *name);
