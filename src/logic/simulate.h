// Bit-parallel simulation. A value is a word, whose bits are 64 independent runs.
#pragma once

#include "logic/logic.h"

typedef struct {
    const Logic *logic;
    uint64_t *values;  // by node
    uint64_t *next;    // by register
    uint64_t **stored; // by memory, and then as its `initial`
} LogicRun;

// The registers and memories have their first values.
LogicRun logic_run_create(const Logic *logic);
void logic_run_free(LogicRun *run);

// A cycle is: logic_run_set for each input, logic_run_evaluate, any reading, and logic_run_clock.
void logic_run_evaluate(const LogicRun *run);
void logic_run_clock(const LogicRun *run);
// For a caller that has set the values of the reads itself.
void logic_run_evaluate_gates(const LogicRun *run);

static inline void logic_run_set(const LogicRun *run, size_t input, uint64_t value)
{
    run->values[literal_node(run->logic->inputs.items[input])] = value;
}

static inline uint64_t logic_run_value(const LogicRun *run, Literal literal)
{
    return run->values[literal_node(literal)] ^ -(uint64_t)literal_is_inverted(literal);
}
