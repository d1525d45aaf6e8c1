// Proves a line of a table that stands for too many rows to play.
#pragma once

#include "synth/solve/solution.h"
#include "verify/script/script.h"

typedef struct {
    Verdict verdict;
    Error reason; // why it is undecided
    // Unless it has no rows, a table to play in this one's place. It has all the line's rows, if
    // they are few enough, and otherwise rows that should fail. It shares all but its lines and
    // entries.
    Table instead;
} LineProof;

// The line's first row is about to enter `circuit`. If rows follow each other, the proof covers any
// number of the line's rows, in any order. `keeps_earlier` is false if the circuit has seen no
// other line.
LineProof line_prove(const Table *table, size_t line, const Circuit *circuit, bool keeps_earlier);
