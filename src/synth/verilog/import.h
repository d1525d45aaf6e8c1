// From one module of Yosys's JSON to gates, flip-flops, latches and memories, with any clocks.
#pragma once

#include "synth/verilog/module.h"
#include "synth/verilog/top.h"

// A flip-flop or a latch. While `load` is 1 it follows `loaded`. Otherwise it stores `data`
// whenever one of its edges rises.
//
// A memory's write port is one too. It acts on its edges, and nothing reads its value.
typedef struct {
    Literal value, data, load, loaded;
    Indices edges; // in the list of all edges
    json_int_t bit;
    const json_t *cell;
    uint32_t memory;
    MemoryWrite write; // has no data unless it is such a port
} Storage;

// Where a loop of gates was cut open: the gates read `cut` in the place of `value`.
typedef struct {
    Literal cut, value;
    json_int_t bit; // one in the loop, which has a name if any has
} Feedback;

// Here a register of the logic only stands for a value that the gates read, and has no next one.
typedef struct {
    const json_t *module;
    TopModule top; // the clock is still one of its inputs
    ARRAY(Storage) storage;
    Literals edges;
    ARRAY(Feedback) feedback;
    Literal global_clock;     // of the flip-flops of BLIF and AIGER, which need name none
    Indices hazards;          // the inputs that hazards.h has added, in its order
    ARRAY(MemoryHints) hints; // by memory
    Map literals;             // Yosys's number of a bit that is driven -> its literal, plus one
} Imported;

// Whether it needs no more synthesis.
bool import_is_ready(const json_t *module);
// What cannot be built is refused by name. The module must outlive the result, which is to be freed
// in any case.
bool import_module(const json_t *module, size_t most_cells, Imported *result, Error *error);
// False for a bit that nothing drives.
bool imported_literal(const Imported *imported, const json_t *bit, Literal *literal);
void imported_free(Imported *imported);
