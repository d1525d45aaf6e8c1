// From one module of Yosys's JSON to logic.
#pragma once

#include "logic/logic.h"
#include "synth/verilog/module.h"

enum {
    IMPORT_MOST_CELLS = 100000 // gates and registers
};

// A port as the source declares it.
typedef struct {
    char *name;
    bool is_input;
    int32_t left, right;
    Indices bits; // from the left, each the number of an input or an output, or else BIT_OF_CLOCK
} SourcePort;

#define BIT_OF_CLOCK UINT32_MAX

// The top module, after synthesis.
typedef struct {
    Logic logic;
    ARRAY(SourcePort) ports;
    bool clock_falls; // the registers store on its falling edge
} TopModule;

// Whether it needs no more synthesis.
bool import_is_ready(const json_t *module);
// What cannot be built is refused by name. Free `top` whatever the result.
bool import_module(const json_t *module, TopModule *top, Error *error);
void top_module_free(TopModule *top);
