// The top module of a design, as logic.
#pragma once

#include "synth/memory/built.h"

// A port as the source declares it.
typedef struct {
    char *name;
    bool is_input;
    int32_t left, right;
    Indices bits; // from the left, each the number of an input or an output, or else BIT_OF_CLOCK
} SourcePort;

#define BIT_OF_CLOCK UINT32_MAX

typedef struct {
    Logic logic;
    ARRAY(SourcePort) ports;
    BuiltMemories memories;
} TopModule;

// Takes these inputs out of the logic, in which they become 0. In the ports they become clocks.
void top_module_drop_inputs(TopModule *top, const bool *dropped);
void top_module_free(TopModule *top);
