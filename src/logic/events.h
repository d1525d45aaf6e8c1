// Event-driven simulation of logic. Few signals change in a cycle of a processor, and only the
// readers of those are looked at.
//
// The gates are packed into look-up tables of up to six inputs. Each table keeps the number of its
// present row, so a change flips one bit of that number in each reader, and marks the reader as
// stale. The tables are in topological order, and one pass over the marks settles them all.
//
// In very small logic the guessing of branches costs more than events save. So the outcome of a
// cycle is worked out beforehand for each combination of the registers, and a run of many cycles
// only looks those up.
//
// A long shift register would make an event for every bit in every cycle. It is kept as a ring
// buffer instead.
//
// A memory is an array of words. Each read has its place among the tables, where it looks its word
// up in every cycle, and each bit that differs from the last word is an event.
#pragma once

#include "logic/simulate.h"

enum {
    EVENTS_TABLE_INPUTS = 6,
    EVENTS_OUTCOME_SIGNALS = 48,
};

// As a literal, but of the simulator's signals: the constant, the inputs, the registers, the
// tables and the bits that are read from memories, and last a table for each register's next value.
typedef uint32_t EventTap;

typedef struct {
    uint64_t table;
    uint32_t first_reader; // each is a signal times 8, plus the bit of its row
    uint8_t row;
    bool value;
} SignalState;

// The bit that enters in a cycle is kept at the cycle's number, modulo a power of two.
typedef struct {
    EventTap source;
    uint32_t target; // the register that it feeds
    uint32_t length;
    uint32_t first, mask; // of its room in EventSim.ring_bits
} ShiftRing;

// Where a register of the logic is kept. Two with the same next value share a place.
typedef struct {
    uint32_t ring;  // plus one, or 0
    uint32_t place; // a signal, or else how many cycles ago it entered the ring, less one
} RegisterPlace;

typedef ARRAY(EventTap) EventTaps;

typedef struct {
    uint32_t memory;
    EventTaps address;
    uint32_t first_bit; // a signal, which the word's other bits follow
    uint32_t word;      // as those signals show it
} EventRead;

// The bits of a word that one signal enables.
typedef struct {
    EventTap tap;
    uint32_t mask;
} EventEnable;

typedef struct {
    uint32_t memory;
    EventTaps address, data;
    ARRAY(EventEnable) enables;
} EventWrite;

typedef struct {
    ARRAY(SignalState) signals; // and one more, for the end of the readers
    uint32_t first_register, first_table, end_of_tables, first_next;
    uint32_t *readers;
    // Only if the logic is very small. For each combination of the inputs and registers: a bit for
    // each signal, and from EVENTS_OUTCOME_SIGNALS on another for each register's next value.
    uint64_t *outcomes;
    uint64_t *stale;      // a bit for each signal
    Indices next_targets; // the register of each signal from `first_next` on
    Indices changing;
    ARRAY(ShiftRing) rings;
    ARRAY(bool) ring_bits;
    uint32_t cycle; // it wraps
    bool *lined_up; // room for all the registers in order, padded to a multiple of 64
    ARRAY(RegisterPlace) places;
    ARRAY(Indices) memories; // their words
    ARRAY(EventRead) reads;
    ARRAY(EventWrite) writes;
    uint64_t memory_hash; // a sum over the words that differ from the first contents
    EventTaps taps;       // of the literals that were asked for
} EventSim;

// Only the first so many inputs can be set. The registers must be loaded before the first cycle.
// Each memory must have a word of at most 32 bits for every address, and starts with its first
// contents.
EventSim events_create(const Logic *logic, size_t inputs, const Literals *observed);
void events_free(EventSim *sim);

// Fails if two registers that share a place differ.
bool events_load(EventSim *sim, const bool *registers);
bool events_register(const EventSim *sim, size_t number);
// Both have a word for each address.
void events_load_memory(EventSim *sim, size_t memory, const uint32_t *words);
const uint32_t *events_memory(const EventSim *sim, size_t memory);
// Gives the first of the 64 runs the simulator's registers and memories.
void events_copy_state(const EventSim *sim, const LogicRun *run);
// Equal registers and memories give equal numbers.
uint64_t events_fingerprint(const EventSim *sim);

// A cycle is: any events_set, events_evaluate, any events_tap, and events_clock.
void events_set(EventSim *sim, size_t input, bool value);
void events_evaluate(EventSim *sim);
void events_clock(EventSim *sim);
// Runs whole cycles with every input at 0, and returns how many. It ends before one in which `stop`
// is 1.
uint64_t events_run(EventSim *sim, uint64_t cycles, EventTap stop);

static inline bool events_tap(const EventSim *sim, EventTap tap)
{
    return sim->signals.items[literal_node(tap)].value ^ literal_is_inverted(tap);
}
