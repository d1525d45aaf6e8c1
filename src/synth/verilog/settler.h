// Evaluates a design's gates on formulas, for settle.h: given a literal for each input and each
// storage, it makes one for every gate.
#pragma once

#include "synth/verilog/import.h"

enum {
    SETTLER_MOST_NODES = 4 * 1000 * 1000
};

typedef struct {
    Literal value;
    Literal load, loaded; // that it last acted on
} Stored;

typedef struct {
    Stored *stored; // by storage
    Literal *edges; // the level of each, when it was last looked at
    size_t writes;  // the last of this cycle, 1-based in the list of all; or 0
} State;

typedef struct {
    size_t before; // as in a State
    uint32_t memory;
    MemoryWrite write;
} Write;

typedef struct {
    const Imported *design;
    Literal clock;
    Logic logic;
    Literal *images; // by node of the design, from the latest evaluation
    ARRAY(Write) writes;
    size_t seen_writes; // by the evaluation, as in a State
    size_t passes;      // that it takes for what was cut from the loops to be right
    Error *error;
} Settler;

Literals settler_images(const Settler *settler, const Literals *literals);
// With no `inputs`, all are 0.
void settler_evaluate(Settler *settler, const Literal *inputs, Literal level, const State *state);
// It fails if the solver cannot tell.
bool settler_ask(const Settler *settler, Literal literal, bool *can_be_true, Error *error);
// Finds how often to go round the loops of gates. A true one is refused.
bool settler_count_passes(Settler *settler, const State *state);

static inline Literal settler_image(const Settler *settler, Literal literal)
{
    return literal_image(settler->images, literal);
}

// A value about which nothing is known. Pruning takes it away again.
static inline Literal settler_add_unknown(Settler *settler)
{
    return logic_add_register(&settler->logic, false);
}
