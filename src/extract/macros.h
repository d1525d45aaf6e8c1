// Banks in extraction. Symbolic simulation of a bank would cost about a hundred events for each
// stored bit, and give a gate for each. But a bank whose cells are exactly those of bank_layout.h
// is known to be a memory, as long as its pins are driven as that layout expects. So it is taken
// out of the circuit, and a memory of the logic answers at its pins. Any other use of the pins is a
// guard.
#pragma once

#include "base/random.h"
#include "circuit/bank_layout.h"
#include "circuit/edit.h"
#include "logic/logic.h"

typedef struct {
    Bank bank;
    BankPins pins;
    size_t first_pinned; // its pins' place among the pinned cells
    uint32_t *rows;      // as they were last read from cells, or are to be written
} Macro;

// Each is the memory of the same number in the logic.
typedef struct {
    ARRAY(Macro) list;
    Circuit *outside; // the circuit without them, or NULL if there are none
} Macros;

typedef struct Frames Frames;

// Takes those banks that hold none of the `pinned` cells, and then adds their pins to these. Free
// `macros` whatever the result.
bool macros_find(Macros *macros, const Circuit *circuit, uint64_t period, Cells *pinned,
                 Error *error);
void macros_free(Macros *macros);

void macros_add_memories(Frames *frames);
// Pulses the outputs that are due now. With `random`, they are arbitrary constants.
void macros_answer(Frames *frames, Random *random);
// Adds the writes and the guards, once the events are known.
void macros_connect(Frames *frames);
