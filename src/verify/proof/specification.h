// What a circuit is compared with: Verilog, a netlist, a design or another circuit.
#pragma once

#include "extract/protocol.h"
#include "logic/logic.h"
#include "synth/verilog/sources.h"

typedef struct {
    char *name;       // of its first file
    Logic logic;      // of Verilog. A circuit's has only the names of its ports
    Circuit *circuit; // or NULL
    Protocol protocol;
    Strings warnings;
} Specification;

// A circuit that records no timing is tried out, for at most `seconds`. Free `specification`
// whatever the result.
bool specification_load(Specification *specification, const VerilogSources *sources, double seconds,
                        Error *error);
void specification_free(Specification *specification);
