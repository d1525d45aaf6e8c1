// What Golly's and MCell's formats share: rule names, bounded grids and run-length cell data.
#pragma once

#include "formats/reader.h"

#define GOLLY_RULE "WireWorld"
// Golly ignores layers, and would scramble them into one. It does refuse a rule that it lacks.
#define GOLLY_RULE_3D GOLLY_RULE "3D"

typedef struct {
    bool wraps;
    uint64_t size[2]; // 0 is unbounded
} Board;

// "WireWorld", perhaps with ":Pw,h" or ":Tw,h". Any other rule is refused by name.
bool golly_parse_rule(Span rule, Board *board, Error *error);
// Fails if the board would make the loaded circuit behave otherwise than it does in open space.
bool golly_check_board(Reader *reader, const Board *board);

// Run-length data. Positions are as written: x to the right, y down, z down.
typedef struct {
    Lines lines;        // the data starts with the next line
    const char *prefix; // of each line of data; with NULL, every line but comments is data

    uint64_t low[AXES], end[AXES]; // around the cells; `end` is one past them
    uint64_t cells;
    uint64_t reached[AXES]; // where the data stopped
    bool terminated;        // by '!'
    Span after;             // the text that follows the data
    bool has_comments;      // among the data
} Runs;

// Checks the data and fills in its measures, without expanding it.
bool golly_measure_runs(Reader *reader, Runs *runs);
// Draws the data with position `origin` at the top left of the circuit's top layer.
void golly_draw_runs(Reader *reader, const Runs *runs, const uint64_t origin[AXES]);
