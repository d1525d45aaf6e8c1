#include "synth/place/layout.h"

#include "synth/place/banks.h"
#include "synth/place/floorplan.h"
#include "synth/place/sites.h"

enum {
    FLOOD_MARGIN = 2 * TRACK_PITCH,
};

static bool has_room(const RoutingGrid *grid, const Shape *shape, int32_t plane, GridPoint site)
{
    for (int32_t i = 0; i < shape->count; i++) {
        const Vec3 cell = shape->cells[i];
        if (routing_is_near(grid, NEAR_TRANSIT, plane + cell.x,
                            (GridPoint){site.u + cell.y, site.v + cell.z}))
            return false;
    }
    return true;
}

static bool trace_inputs(Placer *placer, uint32_t arity, const Shape *shape, int32_t plane,
                         GridPoint site)
{
    GridPoint pins[2];
    for (uint32_t i = 0; i < arity; i++) {
        pins[i] = (GridPoint){site.u + shape->pins[i].u, site.v + shape->pins[i].v};
        if (!flood_reaches(&placer->floods[i], plane, pins[i]))
            return false;
    }
    if (!has_room(placer->grid, shape, plane, site))
        return false;
    // The first wire must at least keep clear of the other's pin. They take turns at being first.
    const uint32_t first = (uint32_t)plane % MAX(arity, 1);
    const Trail other_pin = {plane, {&pins[!first], arity == 2}};
    for (uint32_t i = 0; i < arity; i++)
        if (!flood_trace(&placer->floods[first ^ i], plane, pins[first ^ i],
                         i ? &placer->trails[first] : &other_pin, &placer->trails[first ^ i]))
            return false;
    return true;
}

// The pins belong to the signals that arrive, and the plane after them to the gate. A gate with no
// cells of its own begins at its pin.
static void note_borders(const Placer *placer, const Gate *gate, const Shape *shape, int32_t plane,
                         GridPoint site)
{
    Layout *layout = placer->layout;
    const size_t before = layout->borders.count, back = shape->count ? 0 : 1;
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++) {
        const Trail *trail = &placer->trails[pin];
        const uint32_t input = gate->inputs[pin], label = placer->netlist->gates.items[input].label;
        const GridPoint at =
            back < trail->cells.count ? trail->cells.items[back] : layout->tracks[input].at;
        if (label != gate->label)
            ARRAY_PUSH(layout->borders, (BorderCell){plane - (int32_t)back, at, label});
    }
    if (gate_arity(gate) && layout->borders.count == before)
        return;
    if (!shape->count)
        ARRAY_PUSH(layout->borders, (BorderCell){plane, site, gate->label});
    for (int32_t i = 0; i < shape->count && shape->cells[i].x == 1; i++)
        ARRAY_PUSH(layout->borders,
                   (BorderCell){plane + 1,
                                {site.u + shape->cells[i].y, site.v + shape->cells[i].z},
                                gate->label});
}

static bool commit(Placer *placer, uint32_t number, const Shape *shape, int32_t plane,
                   GridPoint site)
{
    const Gate *gate = &placer->netlist->gates.items[number];
    for (int32_t i = 0; i < shape->count; i++) {
        const Vec3 cell = shape->cells[i];
        if (!routing_add_cell(placer->grid, plane + cell.x,
                              (GridPoint){site.u + cell.y, site.v + cell.z}, placer->error))
            return false;
    }
    note_borders(placer, gate, shape, plane, site);
    placer_open_track(placer, number, site, plane + shape->delay);
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++) {
        const Trail *trail = &placer->trails[pin];
        const uint32_t input = gate->inputs[pin];
        for (size_t i = 0; i < trail->cells.count; i++)
            if (!routing_add_cell(placer->grid, plane - (int32_t)i, trail->cells.items[i],
                                  placer->error))
                return false;
        placer->last_read[input] =
            MAX(placer->last_read[input], plane - (int32_t)trail->cells.count);
        placer->unread[input]--;
        placer_close_if_read(placer, input);
    }
    placer_close_if_read(placer, number);
    return true;
}

// The floods cover all the sites, and begin early enough to reach any of them in time.
static void begin_floods(Placer *placer, const SiteQuery *query, const CandidateSites *candidates)
{
    for (uint32_t pin = 0; pin < query->arity; pin++) {
        const GridPoint track = query->sources[pin];
        GridPoint low = track, high = track;
        int32_t first = INT32_MAX;
        for (int32_t i = 0; i < candidates->count; i++) {
            const CandidateSite *candidate = &candidates->best[i];
            low = (GridPoint){MIN(low.u, candidate->at.u), MIN(low.v, candidate->at.v)};
            high = (GridPoint){MAX(high.u, candidate->at.u), MAX(high.v, candidate->at.v)};
            first = MIN(first, candidate->plane - grid_point_manhattan(track, candidate->at) -
                                   FLOOD_MARGIN);
        }
        flood_begin(&placer->floods[pin], placer->grid, track,
                    MAX(first, query->branches_from[pin]),
                    (GridPoint){low.u - FLOOD_MARGIN, low.v - FLOOD_MARGIN},
                    (GridPoint){high.u + FLOOD_MARGIN, high.v + FLOOD_MARGIN});
    }
}

static bool try_site(Placer *placer, uint32_t number, const Shape *shapes, int32_t plane,
                     GridPoint site, bool *placed)
{
    const uint32_t arity = gate_arity(&placer->netlist->gates.items[number]);
    if (!routing_extend(placer->grid, plane + MAX(shapes->delay, SHAPE_MOST_PLANES + 1) + 3,
                        placer->error))
        return false;
    for (uint32_t pin = 0; pin < arity; pin++)
        if (!flood_advance(&placer->floods[pin], plane, placer->error))
            return false;
    for (int32_t turns = 0; turns < (arity == 2 ? SHAPE_TURNS : 1); turns++) {
        *placed = trace_inputs(placer, arity, &shapes[turns], plane, site);
        if (*placed)
            return commit(placer, number, &shapes[turns], plane, site);
    }
    return true;
}

// Tries each site at later and later planes, always the cheapest next. Far enough on, the
// corridors are empty.
static bool place_gate(Placer *placer, uint32_t number)
{
    const Gate *gate = &placer->netlist->gates.items[number];
    const Track *tracks = placer->layout->tracks;
    SiteQuery query = {placer_ideal(placer, gate), gate_arity(gate), .earliest = placer->floor};
    for (uint32_t pin = 0; pin < query.arity; pin++) {
        query.sources[pin] = tracks[gate->inputs[pin]].at;
        query.branches_from[pin] = MAX(tracks[gate->inputs[pin]].first + 1, placer->floor);
    }
    const CandidateSites candidates =
        gate->kind == GATE_STORE ? sites_choose_one(placer->grid, &query, tracks[gate->partner].at)
                                 : sites_choose(placer->grid, &query);
    begin_floods(placer, &query, &candidates);
    Shape shapes[SHAPE_TURNS];
    for (int32_t turns = 0; turns < (query.arity == 2 ? SHAPE_TURNS : 1); turns++)
        shapes[turns] = gate->kind == GATE_DELAY ? shape_of_delay((int32_t)gate->inputs[1])
                                                 : shape_of(gate->kind, turns);
    bool placed = false;
    const int32_t hopeless =
        candidates.best[0].likely_cost + placer->grid->top + 8 * placer->grid->width;
    for (int32_t cost = candidates.least_cost; !placed; cost++) {
        if (cost > hopeless)
            return fail_system(placer->error, "a gate could not be wired" BUG_IN_WWSIM);
        for (int32_t i = 0; i < candidates.count && !placed; i++) {
            const CandidateSite *candidate = &candidates.best[i];
            const int32_t plane = cost - candidate->penalty;
            if (plane >= candidate->plane &&
                !try_site(placer, number, shapes, plane, candidate->at, &placed))
                return false;
        }
    }
    return true;
}

static void place_sources(Placer *placer)
{
    const Netlist *netlist = placer->netlist;
    for (uint32_t i = 0; i < netlist->gates.count; i++) {
        const Gate *gate = &netlist->gates.items[i];
        placer->unread[i] = netlist_fanout(netlist, i);
        if (!gate_is_source(gate))
            continue;
        const GridPoint site =
            sites_choose(placer->grid, &(SiteQuery){placer_ideal(placer, gate)}).best[0].at;
        placer_open_track(placer, i, site, 0);
        ARRAY_PUSH(placer->layout->borders, (BorderCell){0, site, gate->label});
        routing_site(placer->grid, site)->reserved = gate->kind == GATE_REGISTER;
    }
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        if (gate_is_source(&netlist->gates.items[i]))
            placer_close_if_read(placer, i);
}

static bool place_all(Placer *placer, const GateSchedule *schedule, const Product *product)
{
    const Gate *gates = placer->netlist->gates.items;
    placer->length = schedule->length + banks_count_planes(placer);
    place_sources(placer);
    for (size_t i = 0; i < schedule->list.count; i++) {
        const ScheduledGate *scheduled = &schedule->list.items[i];
        const Gate *gate = &gates[scheduled->gate];
        if (gate_is_source(gate) || gate->kind == GATE_READ)
            continue;
        placer_fold_if_due(placer, scheduled->time, 0);
        if (gate->kind == GATE_ACCESS
                ? !banks_place_access(placer, scheduled->gate, scheduled->time)
                : !place_gate(placer, scheduled->gate))
            return false;
        if (product->on_progress)
            product->on_progress(product->context, i + 1, schedule->list.count);
    }
    while (placer->layout->folds.count + 1 < (size_t)placer->legs)
        placer_fold(placer);
    placer->grid->top = MAX(placer->grid->top, placer->floor);
    return true;
}

bool layout_create(Layout *layout, const Netlist *netlist, const GateSchedule *schedule,
                   int32_t legs, const Product *product, Error *error)
{
    const size_t count = netlist->gates.count;
    *layout = (Layout){.tracks = memory_zeroed(count, sizeof(Track)),
                       .banks = memory_zeroed(netlist->banks.count + 1, sizeof(BankSite))};
    Placer placer = {netlist,
                     layout,
                     &layout->grid,
                     memory_zeroed(count, sizeof(uint32_t)),
                     memory_zeroed(count, sizeof(int32_t)),
                     .floor = 1,
                     legs,
                     .error = error};
    const bool placed =
        routing_create(&layout->grid, floorplan_side(netlist, schedule->most_tracks), error) &&
        routing_extend(&layout->grid, 2, error) && place_all(&placer, schedule, product);
    for (size_t i = 0; i < 2; i++) {
        flood_free(&placer.floods[i]);
        ARRAY_FREE(placer.trails[i].cells);
    }
    free(placer.unread);
    free(placer.last_read);
    return placed;
}

void layout_free(Layout *layout)
{
    routing_free(&layout->grid);
    free(layout->tracks);
    ARRAY_FREE(layout->folds);
    ARRAY_FREE(layout->borders);
    free(layout->banks);
    ARRAY_FREE(layout->stalls);
}
