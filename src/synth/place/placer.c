#include "synth/place/placer.h"

void placer_open_track(const Placer *placer, uint32_t gate, GridPoint at, int32_t first)
{
    placer->layout->tracks[gate] = (Track){at, first, INT32_MAX};
    placer->last_read[gate] = first;
    routing_open_track(placer->grid, at, first);
}

void placer_close_if_read(const Placer *placer, uint32_t number)
{
    const Gate *gate = &placer->netlist->gates.items[number];
    Track *track = &placer->layout->tracks[number];
    if (placer->unread[number] || gate->is_output || gate->kind == GATE_STORE)
        return;
    track->last = placer->last_read[number];
    routing_close_track(placer->grid, track->at, track->last);
}

GridPoint placer_ideal(const Placer *placer, const Gate *gate)
{
    const int32_t middle = placer->grid->width / 2, last = placer->grid->width - 2;
    return (GridPoint){MIN(MAX(gate->ideal.u + middle, 0), last),
                       MIN(MAX(gate->ideal.v + middle, 0), last)};
}

void placer_fold(Placer *placer)
{
    const int32_t plane = MAX(placer->grid->top + 1, placer->floor);
    ARRAY_PUSH(placer->layout->folds, plane);
    placer->floor = plane + 3;
}

// How many planes the present leg should still have, at this time in the schedule.
static int64_t planes_until_fold(const Placer *placer, int32_t time)
{
    return (int64_t)(placer->layout->folds.count + 1) * placer->length / placer->legs - time -
           placer->access_planes;
}

void placer_fold_if_due(Placer *placer, int32_t time, int32_t planes)
{
    if (planes_until_fold(placer, time) < planes / 2 &&
        placer->layout->folds.count + 1 < (size_t)placer->legs)
        placer_fold(placer);
}
