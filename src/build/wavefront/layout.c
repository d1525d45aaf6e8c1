#include "build/wavefront/layout.h"

#include "build/wavefront/flood.h"
#include "build/wavefront/floorplan.h"
#include "build/wavefront/shapes.h"
#include "build/wavefront/sites.h"

enum {
    FLOOD_MARGIN = 2 * LANE_PITCH,
};

typedef struct {
    const Logic *logic;
    Layout *layout;
    Field *field;
    uint32_t *unread;   // of each node
    int32_t *last_read; // of each node: the plane at which its last branch leaves
    int32_t floor;      // no branch may start before it
    Flood floods[2];
    Trail trails[2];
    Error *error;
} Placer;

static void open_lane(const Placer *placer, uint32_t node, Spot at, int32_t first)
{
    placer->layout->lanes[node] = (Lane){at, first, INT32_MAX};
    placer->last_read[node] = first;
    field_open_lane(placer->field, at, first);
}

static void close_if_read(const Placer *placer, uint32_t number)
{
    const Node *node = &placer->logic->nodes.items[number];
    Lane *lane = &placer->layout->lanes[number];
    if (placer->unread[number] || node->is_output || node->kind == NODE_STORE)
        return;
    lane->last = placer->last_read[number];
    field_close_lane(placer->field, lane->at, lane->last);
}

static bool has_room(const Field *field, const Shape *shape, int32_t plane, Spot site)
{
    for (int32_t i = 0; i < shape->count; i++) {
        const Vec3 cell = shape->cells[i];
        if (field_is_near(field, NEAR_TRANSIT, plane + cell.x,
                          (Spot){site.u + cell.y, site.v + cell.z}))
            return false;
    }
    return true;
}

static bool trace_inputs(Placer *placer, uint32_t arity, const Shape *shape, int32_t plane,
                         Spot site)
{
    Spot pins[2];
    for (uint32_t i = 0; i < arity; i++) {
        pins[i] = (Spot){site.u + shape->pins[i].u, site.v + shape->pins[i].v};
        if (!flood_reaches(&placer->floods[i], plane, pins[i]))
            return false;
    }
    if (!has_room(placer->field, shape, plane, site))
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

static bool commit(Placer *placer, uint32_t number, const Shape *shape, int32_t plane, Spot site)
{
    const Node *node = &placer->logic->nodes.items[number];
    for (int32_t i = 0; i < shape->count; i++) {
        const Vec3 cell = shape->cells[i];
        if (!field_add_cell(placer->field, plane + cell.x, (Spot){site.u + cell.y, site.v + cell.z},
                            placer->error))
            return false;
    }
    open_lane(placer, number, site, plane + shape->delay);
    for (uint32_t pin = 0; pin < node_arity(node); pin++) {
        const Trail *trail = &placer->trails[pin];
        const uint32_t input = node->inputs[pin];
        for (size_t i = 0; i < trail->cells.count; i++)
            if (!field_add_cell(placer->field, plane - (int32_t)i, trail->cells.items[i],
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

// The floods cover all the offers, and begin early enough to reach any of them in time.
static void begin_floods(Placer *placer, const SiteQuery *query, const Offers *offers)
{
    for (uint32_t pin = 0; pin < query->arity; pin++) {
        const Spot lane = query->sources[pin];
        Spot low = lane, high = lane;
        int32_t first = INT32_MAX;
        for (int32_t i = 0; i < offers->count; i++) {
            const Offer *offer = &offers->best[i];
            low = (Spot){MIN(low.u, offer->at.u), MIN(low.v, offer->at.v)};
            high = (Spot){MAX(high.u, offer->at.u), MAX(high.v, offer->at.v)};
            first = MIN(first, offer->plane - spot_manhattan(lane, offer->at) - FLOOD_MARGIN);
        }
        flood_begin(&placer->floods[pin], placer->field, lane,
                    MAX(first, query->branches_from[pin]),
                    (Spot){low.u - FLOOD_MARGIN, low.v - FLOOD_MARGIN},
                    (Spot){high.u + FLOOD_MARGIN, high.v + FLOOD_MARGIN});
    }
}

static bool try_offer(Placer *placer, uint32_t number, const Shape *shapes, int32_t plane,
                      Spot site, bool *placed)
{
    const uint32_t arity = node_arity(&placer->logic->nodes.items[number]);
    if (!field_extend(placer->field, plane + SHAPE_MOST_PLANES + 4, placer->error))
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

static Spot ideal_in_field(const Placer *placer, const Node *node)
{
    const int32_t middle = placer->field->width / 2, last = placer->field->width - 2;
    return (Spot){MIN(MAX(node->ideal.u + middle, 0), last),
                  MIN(MAX(node->ideal.v + middle, 0), last)};
}

// Tries each offer at later and later planes, always the cheapest next. Far enough on, the
// corridors are empty.
static bool place_node(Placer *placer, uint32_t number)
{
    const Node *node = &placer->logic->nodes.items[number];
    const Lane *lanes = placer->layout->lanes;
    SiteQuery query = {ideal_in_field(placer, node), node_arity(node), .earliest = placer->floor};
    for (uint32_t pin = 0; pin < query.arity; pin++) {
        query.sources[pin] = lanes[node->inputs[pin]].at;
        query.branches_from[pin] = MAX(lanes[node->inputs[pin]].first + 1, placer->floor);
    }
    const Offers offers = node->kind == NODE_STORE
                              ? sites_offer_one(placer->field, &query, lanes[node->partner].at)
                              : sites_offer(placer->field, &query);
    begin_floods(placer, &query, &offers);
    Shape shapes[SHAPE_TURNS];
    for (int32_t turns = 0; turns < SHAPE_TURNS; turns++)
        shapes[turns] = shape_of(node->kind, turns);
    bool placed = false;
    const int32_t hopeless =
        offers.best[0].likely_cost + placer->field->top + 8 * placer->field->width;
    for (int32_t cost = offers.least_cost; !placed; cost++) {
        if (cost > hopeless)
            return fail_system(placer->error, "a gate could not be wired" FAULT_IN_WWSIM);
        for (int32_t i = 0; i < offers.count && !placed; i++) {
            const Offer *offer = &offers.best[i];
            const int32_t plane = cost - offer->penalty;
            if (plane >= offer->plane &&
                !try_offer(placer, number, shapes, plane, offer->at, &placed))
                return false;
        }
    }
    return true;
}

static void place_sources(Placer *placer)
{
    const Logic *logic = placer->logic;
    for (uint32_t i = 0; i < logic->nodes.count; i++) {
        const Node *node = &logic->nodes.items[i];
        placer->unread[i] = logic_fanout(logic, i);
        if (!node_is_source(node))
            continue;
        const Spot site =
            sites_offer(placer->field, &(SiteQuery){ideal_in_field(placer, node)}).best[0].at;
        open_lane(placer, i, site, 0);
        field_site(placer->field, site)->reserved = node->kind == NODE_REGISTER;
    }
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        if (node_is_source(&logic->nodes.items[i]))
            close_if_read(placer, i);
}

static void fold(Placer *placer)
{
    const int32_t plane = MAX(placer->field->top + 1, placer->floor);
    ARRAY_PUSH(placer->layout->folds, plane);
    placer->floor = plane + 3;
}

static bool place_all(Placer *placer, const NodeSchedule *schedule, int32_t legs,
                      const Product *product)
{
    const Layout *layout = placer->layout;
    place_sources(placer);
    for (size_t i = 0; i < schedule->list.count; i++) {
        const ScheduledNode *scheduled = &schedule->list.items[i];
        if (node_is_source(&placer->logic->nodes.items[scheduled->node]))
            continue;
        if ((int64_t)scheduled->time * legs > (int64_t)(layout->folds.count + 1) * schedule->length)
            fold(placer);
        if (!place_node(placer, scheduled->node))
            return false;
        if (product->on_progress)
            product->on_progress(product->context, i + 1, schedule->list.count);
    }
    while (layout->folds.count + 1 < (size_t)legs)
        fold(placer);
    placer->field->top = MAX(placer->field->top, placer->floor);
    return true;
}

bool layout_create(Layout *layout, const Logic *logic, const NodeSchedule *schedule, int32_t legs,
                   const Product *product, Error *error)
{
    const size_t count = logic->nodes.count;
    *layout = (Layout){.lanes = memory_zeroed(count, sizeof(Lane))};
    Placer placer = {logic,
                     layout,
                     &layout->field,
                     memory_zeroed(count, sizeof(uint32_t)),
                     memory_zeroed(count, sizeof(int32_t)),
                     .floor = 1,
                     .error = error};
    const bool placed = field_create(&layout->field, floorplan_side(schedule->most_lanes), error) &&
                        field_extend(&layout->field, 2, error) &&
                        place_all(&placer, schedule, legs, product);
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
    field_free(&layout->field);
    free(layout->lanes);
    ARRAY_FREE(layout->folds);
}
