// The electrons on plain wire, which are never stepped.
//
// A chain has two delay lines, one for each direction. An electron that enters a delay line reaches
// its last cell a fixed time later, so the delay line only queues the times of arrival, and a
// timing wheel says which delay lines have one due. Two electrons that meet head-on destroy each
// other, whether they come to stand side by side or merge in one cell. So an electron that enters
// while the opposite delay line is in use is paired at once with the foremost electron there, and
// neither will arrive.
//
// Paired electrons, and those that circle a loop, affect nothing. They are kept as strays, only so
// that the cells can be drawn at any generation.
#pragma once

#include "circuit/network.h"

enum {
    LONGEST_CHAIN = 4000,
    WHEEL_SLOTS = 4096,
    NO_LINE = INT32_MAX,
};

_Static_assert((int)WHEEL_SLOTS > LONGEST_CHAIN + 1, "the wheel must span a chain");

// Line 2 * chain runs from the chain's first cell to its last, and the next delay line back.
typedef struct {
    uint64_t entrance_free; // the first generation in which its first cell is a conductor again
    uint32_t exit;          // the junction after its last cell
    uint32_t next_due;      // in the same slot of the wheel
    uint32_t queue;         // where its ring starts in DelayLines.arrivals
    uint16_t length, capacity, front, count;
    bool on_wheel; // in the slot of its foremost electron, or of an earlier one since paired
} DelayLine;

typedef struct {
    uint64_t entered; // when it was, or would have been, in the delay line's first cell
    uint64_t last;    // the last generation in which it is a head
    uint32_t line;
} Stray;

typedef struct {
    const Network *network;
    uint64_t now, loaded; // generations on a clock of its own

    DelayLine *lines;
    uint16_t *arrivals; // the low bits of generations
    uint32_t wheel[WHEEL_SLOTS];
    uint64_t slots_in_use[WHEEL_SLOTS / 64];

    ARRAY(uint32_t)
    arrived; // the delay lines whose last cell was a head in generation `arrived_at`
    uint64_t arrived_at;

    ARRAY(Stray) strays;
    size_t next_pruning;
    // A loaded state may be one that no electrons in motion would give, such as a lone tail.
    Indices loaded_heads, loaded_tails; // in Network.cells
} DelayLines;

// Free `delays` whatever the result.
bool delays_create(DelayLines *delays, const Network *network, Error *error);
void delays_free(DelayLines *delays);
// Replaces the electrons with the circuit's.
bool delays_load(DelayLines *delays, const Circuit *circuit, Error *error);

// A generation is: delays_make_room, delays_collect_arrivals, any delays_enter, and `now++`.
bool delays_make_room(DelayLines *delays, Error *error);
// Fills `arrived`.
void delays_collect_arrivals(DelayLines *delays);
// The junction before the delay line is a head now.
void delays_enter(DelayLines *delays, uint32_t number);
// How many generations can pass, up to `most`, before one has to collect an arrival.
uint64_t delays_time_to_arrival(const DelayLines *delays, uint64_t most);

// `number` is a place in Network.cells.
typedef void ElectronVisitor(void *context, uint32_t number, Cell cell);
// Visits each head and each tail on a chain or a loop once.
void delays_visit(const DelayLines *delays, ElectronVisitor *visit, void *context);
