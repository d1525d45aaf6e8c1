// Symbolic simulation: the rule of WireWorld, with a Boolean function in place of each bit. The
// literal of a junction says for which inputs it is a head.
//
// A chain of wire is only a delay, which is right as long as electrons use it in one direction. A
// chain that is entered from both ends is noted, and the caller must then start again with it
// pinned, so that each of its cells is a junction.
#pragma once

#include "circuit/network.h"
#include "logic/logic.h"

enum {
    SYMBOLIC_LONGEST_CHAIN = 1000,
    SYMBOLIC_WHEEL_SLOTS = 1024,
};

// A node of the network fires: a junction is a head, or an electron leaves a junction for a chain.
typedef struct {
    uint32_t node;
    Literal literal;
} Event;

typedef ARRAY(Event) Events;

// Sees each event that is not always false, and returns the literal with which the run goes on.
typedef Literal EventFilter(void *context, Event event, int64_t time);

typedef struct {
    Literal head, tail;
    Literal at_least[3]; // while a step counts: one, two and three of its neighbours are heads
} JunctionState;

typedef struct {
    int64_t time;        // of the latest arrival
    Literal arrivals[2]; // then, and one generation before
    bool is_entered;
} ChainEnd;

typedef struct {
    const Circuit *circuit;
    Network network;
    Logic *logic;
    EventFilter *filter; // or NULL
    void *filter_context;

    int64_t now;
    JunctionState *junctions;
    ChainEnd *ends; // by entrance
    Indices heads, tails, touched;
    Events fired;
    Events wheel[SYMBOLIC_WHEEL_SLOTS]; // by the time at which they reach the end of their chain
    Indices two_way;                    // chains
    uint64_t work;                      // events so far
} Symbolic;

// The cells of `pinned` are junctions, and so are all electrons. It starts with none. Free
// `symbolic` whatever the result.
bool symbolic_create(Symbolic *symbolic, const Circuit *circuit, const Cells *pinned, Logic *logic,
                     Error *error);
void symbolic_free(Symbolic *symbolic);

// Goes back to time 0, with no electron.
void symbolic_clear(Symbolic *symbolic);
// The same, with the circuit's own electrons.
void symbolic_load(Symbolic *symbolic);
// At time 0, adds what is left of an earlier event: of a junction at time 0 or -1, or of an
// entrance up to one generation more than the chain's length ago.
void symbolic_put(Symbolic *symbolic, Event event, int64_t time);

// `pinned` is a place in that list. After time 0, the cell's neighbours must be pinned too. Returns
// when the pulse fails, since the cell is no conductor.
Literal symbolic_pulse(Symbolic *symbolic, size_t pinned, Literal when);
Literal symbolic_head(const Symbolic *symbolic, size_t pinned);
// Whether any cell is a head.
Literal symbolic_any_head(const Symbolic *symbolic);
void symbolic_step(Symbolic *symbolic);

// Adds the cells of the chains that have been used both ways.
bool symbolic_list_two_way(const Symbolic *symbolic, Cells *pinned, Error *error);
