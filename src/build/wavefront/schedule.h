// The order in which nodes are laid out. Every signal that is waiting to be read takes a lane, so a
// node that frees one comes as early as it can, and any other as late as it can without delaying
// the whole: list scheduling, by estimated times.
#pragma once

#include "build/wavefront/logic.h"

typedef struct {
    uint32_t node;
    int32_t time;   // estimated, in planes
    uint32_t lanes; // in use after it, counting all the registers'
} ScheduledNode;

typedef struct {
    ARRAY(ScheduledNode) list; // the sources first
    uint32_t most_lanes;
    int32_t length; // the last time
} NodeSchedule;

NodeSchedule schedule_create(const Logic *logic);
