// A netlist in the gates that WireWorld has. None of them inverts: without an electron in, none
// comes out. So each signal is carried in whichever polarity makes it 0 while all the inputs and
// registers are, and a source of ones is needed only where an output or a register wants the other
// polarity.
#pragma once

#include "build/netlist/netlist.h"

typedef enum {
    NODE_INPUT, // these three start at plane 0
    NODE_REGISTER,
    NODE_CLOCK, // the ones of a circuit that has no registers
    NODE_ZERO,
    NODE_RELAY, // carries a signal to another lane
    NODE_STORE, // a relay into the lane of a register
    NODE_AND_NOT,
    NODE_OR,
    NODE_XOR,
    NODE_AND,
} NodeKind;

// A place across the direction of travel.
typedef struct {
    int32_t u, v;
} Spot;

typedef struct {
    NodeKind kind;
    uint32_t inputs[2];
    uint32_t partner; // a register's store, and a store's register
    bool initial;     // of a register
    bool is_output;
    Spot ideal; // where it would best be, in cells from the middle
} Node;

typedef struct {
    ARRAY(Node) nodes;
    Indices inputs, outputs; // in the netlist's order; each output is a node of its own
    size_t gates, registers;

    // Only after logic_link: the nodes that read each node.
    uint32_t *first_reader; // of each node, and one past the last
    uint32_t *readers;
} Logic;

// The netlist must be sorted.
Logic logic_map(const Netlist *netlist);
void logic_free(Logic *logic);
uint32_t logic_add(Logic *logic, Node node);
// Call it again after a change.
void logic_link(Logic *logic);

static inline uint32_t node_arity(const Node *node)
{
    return node->kind >= NODE_AND_NOT ? 2 : node->kind >= NODE_RELAY;
}

static inline bool node_is_source(const Node *node)
{
    return node->kind <= NODE_CLOCK;
}

static inline uint32_t logic_fanout(const Logic *logic, uint32_t node)
{
    return logic->first_reader[node + 1] - logic->first_reader[node];
}

static inline const uint32_t *logic_readers(const Logic *logic, uint32_t node)
{
    return logic->readers + logic->first_reader[node];
}

// In steps to any of the 8 neighbours.
static inline int32_t spot_distance(Spot a, Spot b)
{
    return MAX(abs(a.u - b.u), abs(a.v - b.v));
}

static inline int32_t spot_manhattan(Spot a, Spot b)
{
    return abs(a.u - b.u) + abs(a.v - b.v);
}

// About how long a wire takes among other lanes, where it cannot always slant.
static inline int32_t spot_travel(Spot a, Spot b)
{
    return (spot_distance(a, b) + spot_manhattan(a, b)) / 2;
}
