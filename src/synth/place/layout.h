// Gives each gate a track, and wires it to the tracks of its inputs, in the schedule's order.
#pragma once

#include "synth/place/access.h"
#include "synth/place/schedule.h"
#include "synth/product.h"
#include "synth/route/grid.h"

typedef struct {
    GridPoint at;
    int32_t first, last; // planes; one that is never closed has INT32_MAX as its last
} Track;

// A cell at the border between gates with different labels.
typedef struct {
    int32_t plane;
    GridPoint at;
    uint32_t label;
} BorderCell;

typedef struct {
    RoutingGrid grid;
    Track *tracks;        // of each gate
    ARRAY(int32_t) folds; // planes between which and the next only tracks run
    ARRAY(BorderCell) borders;
    BankSite *banks; // as in the netlist
    ARRAY(Stall) stalls;
} Layout;

// It makes room for `legs` - 1 folds. Free `layout` whatever the result.
bool layout_create(Layout *layout, const Netlist *netlist, const GateSchedule *schedule,
                   int32_t legs, const Product *product, Error *error);
void layout_free(Layout *layout);
