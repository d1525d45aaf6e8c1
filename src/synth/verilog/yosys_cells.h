// The cells of Yosys's library of gates that wwsim reads.
#pragma once

#include "logic/logic.h"

typedef enum {
    YOSYS_OTHER,
    YOSYS_NOTE,        // it only records where the others came from
    YOSYS_GATE,        // Y from A, and perhaps B
    YOSYS_MULTIPLEXER, // Y from A, B and S
    YOSYS_FLIP_FLOP,   // Q from D and C, and perhaps E and R
    YOSYS_LATCH,
    YOSYS_TRISTATE,
    YOSYS_ASYNCHRONOUS, // a flip-flop with an asynchronous set or load, or reset
} YosysKind;

typedef struct {
    YosysKind kind;
    uint32_t table; // of a gate; for a multiplexer, what is done to its result
    bool rising;
    bool has_enable, enabled_by;
    bool has_reset, reset_by, reset_value, reset_needs_enable;
} YosysCell;

YosysCell yosys_cell(const char *name);
