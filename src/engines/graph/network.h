// The wire graph, with its plain wire taken out.
//
// A cell with exactly two neighbours only passes electrons on. A long enough chain of such cells
// becomes a delay line, and every other cell a junction, which is stepped by the rule. Probes are
// always junctions, so they split a chain. A ring of plain wire that touches nothing is a loop.
#pragma once

#include "engines/engine.h"

enum {
    LONGEST_LINE = 4000 // a longer chain is split by junctions
};

// Where a cell is in the circuit's bricks: brick * 512 + layer * 64 + bit.
typedef uint32_t Location;

static inline Cell location_cell(const Circuit *circuit, Location location)
{
    return brick_cell(&circuit->bricks.items[location >> 9], (int32_t)(location >> 6 & 7),
                      (int32_t)(location & 63));
}

typedef struct {
    uint32_t first, length; // in Network.cells
    uint32_t ends[2];       // the junctions before its first cell and after its last
    bool is_loop;           // and has no ends
} Line;

// An edge leads to a node. The nodes are the junctions, and after them two entrances for each line:
// node `junctions + 2 * line` is the line's first cell, and the next node is its last.
typedef struct {
    uint32_t junctions;
    uint32_t *first_edge; // of each junction, and one past the last
    uint32_t *edges;

    ARRAY(Line) lines;
    Location *cells;           // those of the lines, and then the junctions
    uint32_t line_cell_count;  // how many are in lines
    uint32_t *probe_junctions; // by probe; UINT32_MAX off the wire
} Network;

// Free `network` whatever the result.
bool network_build(Network *network, const Engine *engine, Error *error);
void network_free(Network *network);
