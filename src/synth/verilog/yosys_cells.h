// The cells of Yosys's library of gates that wwsim reads.
#pragma once

#include "logic/logic.h"

typedef enum {
    YOSYS_OTHER,
    YOSYS_NOTE,        // it only records where the others came from
    YOSYS_GATE,        // Y from A, and perhaps B
    YOSYS_MULTIPLEXER, // Y from A, B and S
    YOSYS_FLIP_FLOP,   // Q from D, on an edge of C if it has that pin
    YOSYS_LATCH,       // Q from D, while E is active
    YOSYS_MEMORY,
} YosysKind;

// The inputs of a flip-flop or a latch. Each but the last two has a polarity.
typedef enum {
    PIN_CLOCK,
    PIN_ENABLE,
    PIN_RESET,
    PIN_SET,
    PIN_LOAD,
    PIN_DATA,
    PIN_LOADED,
} YosysPin;

typedef enum {
    RESET_AT_ONCE,
    RESET_ON_CLOCK,
    RESET_WHEN_ENABLED,
} ResetTime;

typedef struct {
    YosysKind kind;
    uint32_t table; // of a gate; for a multiplexer, what is done to its result
    ResetTime reset_time;
    bool reset_value;
    uint8_t controls, active_low; // a bit for each of the pins that have a polarity
} YosysCell;

YosysCell yosys_cell(const char *name);
