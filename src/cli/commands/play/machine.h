// A circuit that is being played, and what it shows: its pixels, its outputs and its text.
#pragma once

#include "circuit/controls.h"
#include "circuit/signal.h"
#include "sim/keypad.h"

typedef struct {
    char *name;
    Indices ports; // the most significant first
    char *value;   // as it is shown
} MachineOutput;

typedef struct {
    Sim *sim;
    const Circuit *circuit;
    uint64_t period; // generations of a cycle
    Keypad keypad;

    DebugInfo probes;    // a tap for each pixel
    bool *lit;           // by pixel
    uint64_t *dark_from; // by pixel: the generation by which its next electron is overdue
    ARRAY(MachineOutput) outputs;

    TextOutput printer;
    ARRAY(char) text;    // the latest that was printed
    uint64_t text_since; // the first generation whose text has not been read
} Machine;

// Takes over `circuit`. `machine` must stay where it is. Free it whatever the result.
bool machine_create(Machine *machine, Circuit *circuit, SimOptions options, TextNames text,
                    Error *error);
void machine_free(Machine *machine);
// Runs to a later generation, with the keypad, and reads what it shows there.
bool machine_advance(Machine *machine, uint64_t target, Error *error);
