// What a placement costs: long links, the more so where others wait for them; parts that leave each
// other no room for wire; and above all parts that touch.
#pragma once

#include "synth/design/balance.h"
#include "synth/design/floor.h"

enum {
    COST_A_CELL = 64 // of a link that nothing waits for
};

typedef struct {
    int32_t weight;
    int32_t free_length;  // that it would have to be padded to anyway
    int32_t least_length; // with less, it could not be padded
} LinkTerms;

typedef struct {
    Floor floor;
    const Room *room;
    Balancer *balancer;
    LinkTerms *links;
    int64_t clash; // the cost of parts that touch, for each cell by which they would have to part
    int32_t gap;   // the distance that parts like to keep
    Box cloud;     // in which the components start
    int64_t straying; // the cost of each cell by which one leaves that
    Indices near;
} Costs;

// All that changes when this component moves. It may stop counting once that is over `most`.
int64_t cost_of_component(Costs *costs, uint32_t number, int64_t most);
bool cost_has_clash(Costs *costs, uint32_t number);
// Times the links as they now lie, and weighs them by that. Returns about how much wire they need.
int64_t cost_weigh_links(const Costs *costs);
