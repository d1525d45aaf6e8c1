// The gates that will be placed, and what feeds each: a netlist once, or three times with votes.
//
// To survive, three copies share nothing but the cells of the input ports, which no fault touches.
// A cut then spoils at most one of them. A voter would be a single point of failure itself, so each
// output port is fed by two wires, either of which fires it. From the copies A, B and C:
//
//     stray = (A xor C) and not B        one wire = A and not stray
//                                        the other = C and not stray
//
// A wrong copy is outvoted. A cut in the voter can silence only one wire, since `stray` needs two
// faults to fire while all three copies do. The port sends an electron back along a silent wire,
// which a diode stops.
//
// An output that is only an OR of inputs cannot fail to 1, and so needs two copies and no vote.
#pragma once

#include "synth/cells/netlist.h"
#include "synth/fit/cells.h"

// What drives a wire.
typedef struct {
    enum {
        FEED_NOTHING,
        FEED_INPUT,
        FEED_GATE,
    } kind;
    uint32_t number;
    uint32_t strand; // readers share wire only if this is the same; an input has one for each copy
} Feed;

typedef struct {
    FitKind kind;
    Feed inputs[2];
    uint32_t label; // as in the logic
} PlannedGate;

typedef struct {
    Feed feeds[2];
} PlannedOutputPort;

typedef struct {
    ARRAY(PlannedGate) gates; // each after those that feed it, but for the registers
    ARRAY(PlannedOutputPort) outputs;
    Feed *images; // of each gate of the netlist, in the first copy
    size_t registers;
} GatePlan;

// The netlist has no banks.
GatePlan plan_create(const Netlist *netlist, bool survives);
void plan_free(GatePlan *plan);

static inline bool fit_is_register(FitKind kind)
{
    return kind == FIT_REGISTER || kind == FIT_SET_REGISTER;
}
