#include "synth/place/layout.h"

#include "synth/cells/gates.h"
#include "synth/place/floorplan.h"
#include "synth/place/sites.h"
#include "synth/route/flood.h"

enum {
    FLOOD_MARGIN = 2 * TRACK_PITCH,
};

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

static void open_track(const Placer *placer, uint32_t gate, GridPoint at, int32_t first)
{
    placer->layout->tracks[gate] = (Track){at, first, INT32_MAX};
    placer->last_read[gate] = first;
    routing_open_track(placer->grid, at, first);
}

static void close_if_read(const Placer *placer, uint32_t number)
{
    const Gate *gate = &placer->netlist->gates.items[number];
    Track *track = &placer->layout->tracks[number];
    if (placer->unread[number] || gate->is_output || gate->kind == GATE_STORE)
        return;
    track->last = placer->last_read[number];
    routing_close_track(placer->grid, track->at, track->last);
}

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
    open_track(placer, number, site, plane + shape->delay);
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
        close_if_read(placer, input);
    }
    close_if_read(placer, number);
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

static GridPoint ideal_in_grid(const Placer *placer, const Gate *gate)
{
    const int32_t middle = placer->grid->width / 2, last = placer->grid->width - 2;
    return (GridPoint){MIN(MAX(gate->ideal.u + middle, 0), last),
                       MIN(MAX(gate->ideal.v + middle, 0), last)};
}

// Tries each site at later and later planes, always the cheapest next. Far enough on, the
// corridors are empty.
static bool place_gate(Placer *placer, uint32_t number)
{
    const Gate *gate = &placer->netlist->gates.items[number];
    const Track *tracks = placer->layout->tracks;
    SiteQuery query = {ideal_in_grid(placer, gate), gate_arity(gate), .earliest = placer->floor};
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
            sites_choose(placer->grid, &(SiteQuery){ideal_in_grid(placer, gate)}).best[0].at;
        open_track(placer, i, site, 0);
        ARRAY_PUSH(placer->layout->borders, (BorderCell){0, site, gate->label});
        routing_site(placer->grid, site)->reserved = gate->kind == GATE_REGISTER;
    }
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        if (gate_is_source(&netlist->gates.items[i]))
            close_if_read(placer, i);
}

static void fold(Placer *placer)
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

static int64_t planes_of_accesses(const Placer *placer)
{
    const Netlist *netlist = placer->netlist;
    int64_t planes = 0;
    for (size_t i = 0; i < netlist->gates.count; i++)
        planes += netlist->gates.items[i].kind == GATE_ACCESS ? placer->grid->width : 0;
    for (size_t i = 0; i < netlist->banks.count; i++)
        planes += access_section_planes(&netlist->banks.items[i].bank);
    return planes;
}

static void pass_planes(Placer *placer, int32_t planes)
{
    placer->access_planes += planes;
    placer->grid->top = MAX(placer->grid->top + 2, placer->floor) + planes;
    placer->floor = placer->grid->top + 2;
}

// What stands beside the two legs of a ring does so on opposite sides.
static int32_t side_of_leg(const Placer *placer)
{
    return placer->layout->folds.count % 2 ? -1 : 1;
}

static void connect_input(const Placer *placer, const NetlistBank *bank, const BankSite *site,
                          const BankPin *pin, uint32_t source)
{
    const Vec3 at = bank_pin_cell(&site->bank, pin);
    const GridPoint lead = {at.y, at.z - side_of_leg(placer)};
    placer->last_read[source] = MAX(placer->last_read[source], at.x - 1);
    ARRAY_PUSH(placer->layout->borders, (BorderCell){at.x, {at.y, at.z}, bank->label});
    ARRAY_PUSH(placer->layout->borders,
               (BorderCell){at.x, lead, placer->netlist->gates.items[source].label});
}

static bool place_bank(Placer *placer, const NetlistBank *bank, BankSite *site)
{
    site->bank = bank->bank;
    access_place_bank(site, MAX(placer->grid->top + 2, placer->floor), side_of_leg(placer),
                      placer->grid->width);
    pass_planes(placer, access_section_planes(&bank->bank));
    if (!routing_extend(placer->grid, placer->floor, placer->error))
        return false;
    const BankPins pins = bank_pins(&bank->bank);
    const size_t output = pins.count - 1;
    for (size_t i = 0; i < output; i++)
        connect_input(placer, bank, site, &pins.items[i], bank->pins[i]);
    const SiteQuery query = {ideal_in_grid(placer, &placer->netlist->gates.items[bank->read])};
    open_track(placer, bank->read, sites_choose(placer->grid, &query).best[0].at,
               bank_pin_cell(&site->bank, &pins.items[output]).x + 1);
    for (size_t i = 0; i < pins.count; i++)
        site->tracks[i] = placer->layout->tracks[bank->pins[i]].at;
    access_time_bank(site);
    return true;
}

// It folds now if that is nearer to the right time than after so many more planes.
static void fold_if_due(Placer *placer, int32_t time, int32_t planes)
{
    if (planes_until_fold(placer, time) < planes / 2 &&
        placer->layout->folds.count + 1 < (size_t)placer->legs)
        fold(placer);
}

static bool place_access(Placer *placer, uint32_t access, int32_t time)
{
    const Netlist *netlist = placer->netlist;
    const int32_t since = MAX(placer->grid->top, placer->floor), width = placer->grid->width;
    const NetlistBank *banks = netlist->banks.items;
    BankSite *sites = placer->layout->banks;
    int32_t stall = 0;
    for (size_t i = 0; i < netlist->banks.count; i++) {
        if (netlist_access(netlist, &banks[i]) != access)
            continue;
        fold_if_due(placer, time, access_section_planes(&banks[i].bank));
        if (!place_bank(placer, &banks[i], &sites[i]))
            return false;
        stall = MAX(stall, sites[i].stall);
    }
    for (size_t i = 0; i < netlist->banks.count; i++)
        if (netlist_access(netlist, &banks[i]) == access)
            sites[i].stall = stall;
    fold_if_due(placer, time, width);
    ARRAY_PUSH(placer->layout->stalls, (Stall){since, placer->floor, stall, -side_of_leg(placer)});
    pass_planes(placer, width - 1);
    if (!routing_extend(placer->grid, placer->floor, placer->error))
        return false;

    const Gate *gate = &netlist->gates.items[access];
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++) {
        placer->unread[gate_input(gate, pin)]--;
        close_if_read(placer, gate_input(gate, pin));
    }
    for (uint32_t k = 0; k < netlist_fanout(netlist, access); k++)
        close_if_read(placer, netlist_readers(netlist, access)[k]);
    return true;
}

static bool place_all(Placer *placer, const GateSchedule *schedule, const Product *product)
{
    const Gate *gates = placer->netlist->gates.items;
    placer->length = schedule->length + planes_of_accesses(placer);
    place_sources(placer);
    for (size_t i = 0; i < schedule->list.count; i++) {
        const ScheduledGate *scheduled = &schedule->list.items[i];
        const Gate *gate = &gates[scheduled->gate];
        if (gate_is_source(gate) || gate->kind == GATE_READ)
            continue;
        fold_if_due(placer, scheduled->time, 0);
        if (gate->kind == GATE_ACCESS ? !place_access(placer, scheduled->gate, scheduled->time)
                                      : !place_gate(placer, scheduled->gate))
            return false;
        if (product->on_progress)
            product->on_progress(product->context, i + 1, schedule->list.count);
    }
    while (placer->layout->folds.count + 1 < (size_t)placer->legs)
        fold(placer);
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
