// A layout that is under way: what layout.c, which places the gates, shares with banks.c.
#pragma once

#include "synth/place/layout.h"
#include "synth/route/flood.h"

typedef struct {
    const Netlist *netlist;
    Layout *layout;
    RoutingGrid *grid;
    uint32_t *unread;   // of each gate
    int32_t *last_read; // of each gate: the plane at which its last branch leaves
    int32_t floor;      // no branch may start before it
    int32_t legs;
    int64_t length, access_planes; // estimates: of the whole, and of the accesses so far
    Flood floods[2];
    Trail trails[2];
    Error *error;
} Placer;

void placer_open_track(const Placer *placer, uint32_t gate, GridPoint at, int32_t first);
void placer_close_if_read(const Placer *placer, uint32_t number);
// The gate's ideal point, in the grid's coordinates.
GridPoint placer_ideal(const Placer *placer, const Gate *gate);
void placer_fold(Placer *placer);
// It folds now if that is nearer to the right time than after so many more planes.
void placer_fold_if_due(Placer *placer, int32_t time, int32_t planes);
