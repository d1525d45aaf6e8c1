// Delay balancing: chooses when each component's inputs arrive, and so the delay of every link.
//
// A link with a stated delay fixes the time between its two components, so such links tie
// components into rigid groups. The design's inputs are one group, at time 0, and its outputs
// another. Any other link only says that its end is at least `least_delay` after its start. Each
// group is then put as early as those links and its clocks allow: a longest path, found by
// Bellman-Ford relaxation.
//
// A register's input comes a cycle after its time. The cycle is the least with which that settles.
#pragma once

#include "synth/design/schematic.h"

typedef struct {
    Schematic *schematic;
    uint32_t *group; // of each component: the number of one of its members
    int64_t *offset; // of each component's time from its group's
    int64_t *start;  // the time of each group
    bool *unsettled; // of each group
    Indices links;   // in the order of the components that they feed
    int64_t clock;   // the least multiple of all the parts' cycles
} Balancer;

// Free `balancer` whatever the result.
bool balancer_create(Balancer *balancer, Schematic *schematic, Error *error);
void balancer_free(Balancer *balancer);
// Sets the components' times. Call it again whenever a link's least delay has grown.
bool balancer_solve(Balancer *balancer, Error *error);

// The design's own figures. It fails if a stated delay makes a part's inputs miss its cycle.
bool balancer_conclude(const Balancer *balancer, Timing *timing, Error *error);
