// The order in which gates are laid out. Every signal that is waiting to be read takes a track, so
// a gate that frees one comes as early as it can, and any other as late as it can without delaying
// the whole: list scheduling, by estimated times.
#pragma once

#include "synth/cells/netlist.h"

typedef struct {
    uint32_t gate;
    int32_t time;    // estimated, in planes
    uint32_t tracks; // in use after it, counting all the registers'
} ScheduledGate;

typedef struct {
    ARRAY(ScheduledGate) list; // the sources first
    uint32_t most_tracks;
    int32_t length; // the last time
} GateSchedule;

GateSchedule schedule_create(const Netlist *netlist);
