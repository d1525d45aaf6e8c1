// Finds the bits of an elaborated design that are neither 0 nor 1 in a simulator: those with no
// driver, with several, or with a z. Synthesis would give them any value that suits it.
//
// Such a bit does no harm unless an output depends on it, and only synthesis can tell whether one
// does. So each becomes an input of the design, and is refused if that input is still used
// afterwards.
#pragma once

#include "synth/verilog/flat.h"

typedef enum {
    HAZARD_UNDRIVEN,
    HAZARD_CONFLICT,
    HAZARD_TRISTATE,
    HAZARD_COMPARISON, // with x or z
} HazardKind;

typedef struct {
    HazardKind kind;
    json_int_t bit;
    const json_t *cell; // that reads it, or NULL
} Hazard;

typedef struct {
    json_t *module;
    ARRAY(Hazard) list;
} Hazards;

// Changes the module, which must outlive `hazards`. In a netlist that Yosys wrote for the user, an
// output with no driver has already become x. Free the list whatever the result.
bool hazards_expose(FlatModule *flat, bool is_netlist, Hazards *hazards, Error *error);
// Fails with what is wrong at that one.
bool hazards_refuse(const Hazards *hazards, size_t number, Error *error);
