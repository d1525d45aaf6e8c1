// A circuit as synchronous logic, read from its cells.
//
// Time is divided into frames of `period` generations, and the inputs may be pulsed at the start of
// each. A frame is one cycle of the logic, and each electron that may be under way at its start is
// a register. One frame of symbolic simulation then gives the registers' next values.
//
// That needs the set of live events: each node of the network that can ever fire, with the phase in
// the frame at which it can. A short concrete run finds most of them, and the set then grows until
// induction proves it complete. In the inductive step, all registers are free. Many of their
// combinations never arise, such as a head with no tail behind it, and would send electrons
// everywhere. So for a lead-in of some generations, events that are not live are suppressed, as
// the hypothesis allows. That restores what the registers have to do with each other nearby. Any
// event in the frame that follows must be live.
//
// Some drawn circuits work only because of facts that hold between distant cells, and then the set
// grows without end. It is instead kept as the concrete run found it, and the logic has guards,
// which say when any other event would happen.
#pragma once

#include "extract/macros.h"
#include "extract/symbolic.h"

enum {
    FRAME_LEAST_PERIOD = 3, // no cell can fire more often
    FRAME_LONG_PERIOD = 64, // from which a circuit is surely quicker as logic
    FRAME_MOST_PERIOD = 1 << 20,
    FRAME_LEAD_IN = 24, // generations, which span any gate
    // For each junction. With more, the logic would be slower than the cells.
    FRAME_USEFUL_NODES = 20,
};

typedef struct {
    Cells cells; // the inputs, and then any others whose firings are wanted
    size_t inputs;
    uint64_t period;
    bool needs_no_guards; // however large the logic becomes
    double deadline;
    size_t most_nodes_a_junction; // or 0
} FrameOptions;

typedef struct {
    uint32_t node, phase;
    // Whether it happens in the frame. A junction's event at phase 0 is a register, so its value is
    // whether it happens as the next frame starts.
    Literal value;
    uint32_t next;       // the node's event at the next later phase, plus one
    uint32_t first_slot; // plus one, once it has any
    bool is_constant;    // a junction's slot that always holds an electron
    bool is_guarded;     // and so not live
} LiveEvent;

// An electron that may be under way as a frame starts.
typedef struct {
    uint32_t event;
    int32_t time; // of the event, 0 or less
    Literal value;
} Slot;

typedef struct Frames {
    uint64_t period;
    Logic logic;
    Macros macros;
    Symbolic symbolic;
    ARRAY(LiveEvent) events;
    uint32_t *first_events; // by node: its earliest, plus one
    ARRAY(Slot) slots;
    Literals first_heads; // by cell of the options, at phase 0 and after the pulses
    Literal blocked;      // a pulse has met an electron, and was lost
    Literals guards;      // the logic holds until one of these is true
    // Events that the lead-in suppressed. None is ever true, unless the registers are set from
    // outside.
    Literals violations;
} Frames;

// NULL, with the reason in `error`, if the logic cannot be found. The circuit must outlive it.
Frames *frames_extract(const Circuit *circuit, const FrameOptions *options, Error *error);
void frames_destroy(Frames *frames);

static inline const LiveEvent *frames_event(const Frames *frames, uint32_t number_plus_one)
{
    return number_plus_one ? &frames->events.items[number_plus_one - 1] : NULL;
}

// When a cell of the options is a head at some phase.
static inline Literal frames_head(const Frames *frames, size_t cell, uint64_t phase)
{
    if (phase == 0)
        return frames->first_heads.items[cell];
    const uint32_t node = frames->symbolic.network.pinned_junctions[cell];
    const LiveEvent *event =
        node == NO_JUNCTION ? NULL : frames_event(frames, frames->first_events[node]);
    while (event && event->phase < phase)
        event = frames_event(frames, event->next);
    return event && event->phase == phase ? event->value : LITERAL_FALSE;
}
