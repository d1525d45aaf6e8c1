// The circuit with no fault, stepped one electron at a time. Faulty copies are kept as their
// differences from it.
#pragma once

#include "circuit/edit.h"
#include "circuit/wiring.h"

// Electrons are listed in three fronts. A generation after a front has held the heads, the same
// list serves as the tails, and then it takes the next heads.
enum {
    FRONTS = 3,
    MARK_EMPTY = 1 << FRONTS, // the lower bits of a node's marks are one for each front
};

typedef struct {
    uint32_t heads, tails, next; // which front is which
} Roles;

static inline uint32_t front_of(Roles roles, Cell state)
{
    return state == CELL_HEAD ? roles.heads : roles.tails;
}

typedef struct {
    uint8_t marks;
    uint8_t heads_around; // 0 between steps
    uint16_t distance;    // in cells, from the nearest target; never too large
} GoodNode;

typedef struct {
    Circuit *all_wire;
    Wiring wiring;
    GoodNode *nodes;
    Indices fronts[FRONTS];
    Roles roles;
} GoodMachine;

// It starts as `circuit`. `all_wire`, which it takes over, is that with conductors added wherever
// it or a copy will have one. Free `good` whatever the result.
bool good_create(GoodMachine *good, const Circuit *circuit, Circuit *all_wire, Error *error);
void good_free(GoodMachine *good);

// Until this is called, every distance is 0.
void good_measure_distances(GoodMachine *good, const Indices *targets);

static inline bool good_has(const GoodMachine *good, uint32_t node, uint32_t front)
{
    return good->nodes[node].marks >> front & 1;
}

static inline bool good_is_wire(const GoodMachine *good, uint32_t node)
{
    return !(good->nodes[node].marks & MARK_EMPTY);
}

// The node must be a conductor.
void good_add_electron(GoodMachine *good, uint32_t node, Cell state);
void good_clear_electrons(GoodMachine *good);
void good_edit(GoodMachine *good, Edit edit, const Indices *nodes);

// A step is in two halves, and the copies take theirs in between.
void good_find_next_heads(GoodMachine *good);
void good_finish_step(GoodMachine *good);
