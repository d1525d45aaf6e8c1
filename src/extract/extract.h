// From cells to logic in which a cycle is a row: its inputs go in, and its own outputs come out,
// however many more rows have entered the circuit by then.
#pragma once

#include "extract/protocol.h"
#include "logic/logic.h"

// Where rows follow too closely, the outputs of one depend on the inputs of a later one.
typedef struct {
    uint32_t rows_ahead, input;
} LaterInput;

typedef ARRAY(LaterInput) LaterInputs;

// These outputs follow the protocol's.
enum {
    OUTPUT_MISBEHAVES, // a pulse is blocked, or the protocol is strict and is broken
    OUTPUT_UNSURE,     // a guard has failed, so from here on the logic may be wrong
    EXTRA_OUTPUTS,
};

typedef struct {
    Logic logic;
    LaterInputs later; // its inputs after the protocol's
} Extracted;

typedef struct {
    double deadline;
    bool needs_no_guards;
} ExtractOptions;

// The first row enters the circuit as it is. On failure the error says why the logic cannot be
// found. Free `extracted` whatever the result.
bool extract_logic(const Circuit *circuit, const Protocol *protocol, ExtractOptions options,
                   Extracted *extracted, Error *error);
void extracted_free(Extracted *extracted);
