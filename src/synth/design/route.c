#include "synth/design/route.h"

#include "base/heap.h"
#include "synth/design/ground.h"
#include "synth/route/detour.h"
#include "synth/route/search.h"

#include <inttypes.h>

enum {
    FIRST_PRESSURE = 2 * STEP_COST,
    FIRST_TIMED_PRESSURE = 16 * STEP_COST, // since all have had a way of their own by then
    MOST_PRESSURE = 60 * STEP_COST,
    HISTORY_STEP = 4,
    PATIENCE = 12,      // rounds with no progress, after which another placement is the better bet
    LAST_PATIENCE = 40, // the same when only a few links are left
    FEW_LINKS = 6,
    STRIKES = 4, // rounds in conflict, after which a link asks for a longer delay
};

typedef struct {
    Schematic *schematic;
    Balancer *balancer;
    const Room *room;
    const Escape *escapes;
    Routes routes;
    Box core;          // around the components
    bool is_timed;     // or else only the stated delays count
    bool must_balance; // since a link's least delay has grown
    uint32_t *strikes; // of each link
    Heap queue;
    Setback setback;
    Error *error;
} Router;

static bool has_deadline(const Router *router, uint32_t number)
{
    return router->is_timed || router->schematic->links.items[number].stated_delay;
}

static int64_t escape_delay(const Router *router, uint32_t number)
{
    return router->escapes[router->schematic->links.items[number].to].delay;
}

static int64_t deadline_of(const Router *router, uint32_t number)
{
    return link_delay(router->schematic, &router->schematic->links.items[number]) -
           escape_delay(router, number);
}

static int64_t delay_as_laid(const Router *router, uint32_t number)
{
    return route_arrival(&router->routes.list.items[number]) + escape_delay(router, number);
}

static bool blame_link(const Router *router, uint32_t number)
{
    const Link *link = &router->schematic->links.items[number];
    // The gates of Verilog have no names that its author would know.
    if (link->line)
        error_prefix(router->error, "%s -> %s: ", LINK_NAMES(router->schematic, link));
    else if (router->setback != SETBACK_CROWDED || !room_is_flat(router->room))
        error_set(router->error, ERROR_INPUT, "there is no room for the wire");
    return design_blame(router->schematic->design, link->line, router->error);
}

static void ask_for_delay(Router *router, uint32_t number, int64_t delay)
{
    Link *link = &router->schematic->links.items[number];
    router->must_balance |= delay > link_delay(router->schematic, link);
    link->least_delay = MAX(link->least_delay, delay);
}

// A link that has long found no free way in time takes the best way that there is, however late.
static bool find_path(Router *router, uint32_t number)
{
    const Link *link = &router->schematic->links.items[number];
    const Path *path = &router->routes.list.items[number].path;
    const bool insists = link->stated_delay || router->strikes[number] < STRIKES;
    Search search = {&router->routes, number,
                     has_deadline(router, number) && insists ? SEARCH_ON_TIME : SEARCH_EARLY,
                     deadline_of(router, number)};
    if (!search_path(&search, router->error))
        return false;
    if (!path->count && search.aim == SEARCH_ON_TIME) {
        search.aim = link->stated_delay ? SEARCH_EARLIEST : SEARCH_EARLY;
        if (!search_path(&search, router->error))
            return false;
    }
    if (router->routes.space.is_exhausted)
        return fail_memory(router->error);
    router->setback = path->count ? SETBACK_NONE : SETBACK_BLOCKED;
    if (!path->count)
        error_set(router->error, ERROR_INPUT,
                  "every way is blocked by a part, scenery or the edge of the space");
    else if (link->stated_delay && delay_as_laid(router, number) > link->stated_delay)
        error_set(router->error, ERROR_INPUT,
                  "a delay of %" PRId64 " cannot be met; the least that can is %" PRId64,
                  link->stated_delay, delay_as_laid(router, number));
    else
        return true;
    return blame_link(router, number);
}

static bool lay(Router *router, uint32_t number)
{
    Route *route = &router->routes.list.items[number];
    if (!find_path(router, number))
        return false;
    router->strikes[number] %= STRIKES;
    const int64_t spare = deadline_of(router, number) - route_arrival(route);
    if (router->is_timed && spare < 0)
        ask_for_delay(router, number, delay_as_laid(router, number));
    if (has_deadline(router, number) && spare > 0 &&
        !detour_lengthen(&router->routes.space, route, (size_t)spare, router->core, router->error))
        return false;
    routes_lay(&router->routes, number);
    return true;
}

static bool is_mistimed(const Router *router, uint32_t number)
{
    return has_deadline(router, number) &&
           route_arrival(&router->routes.list.items[number]) != deadline_of(router, number);
}

// All of a trunk's branches would go with it, so in a large net others get a chance to give way.
static bool must_move(Router *router, uint32_t number)
{
    const Route *route = &router->routes.list.items[number];
    const bool is_trunk =
        route->branches.count && router->routes.nets.items[route->net].count > FEW_LINKS;
    return is_mistimed(router, number) || ((!is_trunk || router->strikes[number] >= STRIKES - 1) &&
                                           routes_count_conflicts(&router->routes, number, 0));
}

// The links that are due first are laid first, so that the others can branch off their wire.
static bool mend_net(Router *router, const Indices *net)
{
    Routes *routes = &router->routes;
    for (size_t i = 0; i < net->count; i++) {
        const uint32_t number = net->items[i];
        if (routes->list.items[number].path.count && must_move(router, number))
            routes_rip_up(routes, number);
    }
    for (size_t i = 0; i < net->count; i++) {
        const uint32_t number = net->items[i];
        const int64_t due =
            has_deadline(router, number)
                ? link_delay(router->schematic, &router->schematic->links.items[number])
                : router->schematic->links.items[number].least_delay;
        if (!routes->list.items[number].path.count &&
            !heap_push(&router->queue, (uint64_t)due, number, router->error))
            return false;
    }
    while (router->queue.count)
        if (!lay(router, (uint32_t)heap_pop(&router->queue).value))
            return false;
    return true;
}

// Padding that found no room is tried along another way next, and in time with another length.
static void discourage_path(Router *router, uint32_t number)
{
    const Path *path = &router->routes.list.items[number].path;
    for (size_t i = 1; i + 1 < path->count; i++) {
        SpaceCell *cell = space_cell(&router->routes.space, path->items[i]);
        cell->history = (uint8_t)MIN(cell->history + HISTORY_STEP, UINT8_MAX);
    }
    const Link *link = &router->schematic->links.items[number];
    if (router->strikes[number] == STRIKES && !link->stated_delay)
        ask_for_delay(router, number, link_delay(router->schematic, link) + 1);
}

// Counts the links that are not right yet, and notes one of them.
static size_t take_stock(Router *router, uint32_t *culprit)
{
    size_t count = 0;
    for (uint32_t number = 0; number < router->routes.list.count; number++) {
        const bool has_conflict = routes_count_conflicts(&router->routes, number, HISTORY_STEP);
        if (!has_conflict && !is_mistimed(router, number))
            continue;
        count++;
        *culprit = number;
        router->strikes[number]++;
        if (is_mistimed(router, number) &&
            route_arrival(&router->routes.list.items[number]) < deadline_of(router, number))
            discourage_path(router, number);
    }
    return count;
}

static bool fail_stuck(Router *router, uint32_t number)
{
    const int64_t delay = link_delay(router->schematic, &router->schematic->links.items[number]);
    router->setback = router->is_timed ? SETBACK_UNPADDED : SETBACK_CROWDED;
    if (!router->is_timed && room_is_flat(router->room))
        error_set(router->error, ERROR_INPUT,
                  "no way was found that does not cross another link, and wires need a space 3 "
                  "cells thick to cross");
    else if (has_deadline(router, number))
        error_set(router->error, ERROR_INPUT, "there is no room for a delay of %" PRId64, delay);
    else
        error_set(router->error, ERROR_INPUT, "there is no room for it to pass the other links");
    return blame_link(router, number);
}

static bool negotiate(Router *router)
{
    Routes *routes = &router->routes;
    routes->space.pressure = router->is_timed ? FIRST_TIMED_PRESSURE : FIRST_PRESSURE;
    size_t fewest = SIZE_MAX;
    for (size_t round = 0, best_round = 0;; round++) {
        if (router->must_balance && !balancer_solve(router->balancer, router->error))
            return false;
        router->must_balance = false;
        // The net that goes last has the advantage, so they take turns.
        for (size_t i = 0; i < routes->nets.count; i++)
            if (!mend_net(router, &routes->nets.items[round % 2 ? routes->nets.count - 1 - i : i]))
                return false;
        uint32_t culprit = 0;
        const size_t count = take_stock(router, &culprit);
        if (!count)
            return true;
        if (count < fewest - fewest / 16) {
            fewest = count;
            best_round = round;
        }
        if (round - best_round > (count <= FEW_LINKS ? LAST_PATIENCE : PATIENCE))
            return fail_stuck(router, culprit);
        routes->space.pressure = MIN(routes->space.pressure * 4 / 3, MOST_PRESSURE);
    }
}

static void begin_timing(Router *router)
{
    for (uint32_t number = 0; number < router->routes.list.count; number++) {
        router->schematic->links.items[number].least_delay = delay_as_laid(router, number);
        router->strikes[number] = 0;
    }
    router->schematic->cycle = 0;
    router->is_timed = router->must_balance = true;
}

static bool collect_wire(const Router *router, Path *cells)
{
    for (size_t number = 0; number < router->routes.list.count; number++) {
        const Path *path = &router->routes.list.items[number].path;
        for (size_t i = 1; i + 1 < path->count; i++)
            if (!ARRAY_TRY_PUSH(*cells, router->error, path->items[i]))
                return false;
    }
    for (size_t pin = 0; pin < router->schematic->pins.count; pin++)
        for (int32_t i = 0; i < router->escapes[pin].count; i++)
            if (!ARRAY_TRY_PUSH(*cells, router->error, router->escapes[pin].cells[i]))
                return false;
    return true;
}

bool route_links(Balancer *balancer, const Room *room, int32_t clearance, Wires *wires,
                 Setback *setback, Error *error)
{
    Schematic *schematic = balancer->schematic;
    *wires = (Wires){.escapes = memory_zeroed(schematic->pins.count + 1, sizeof(Escape))};
    if (!schematic->links.count)
        return true;
    Router router = {schematic,
                     balancer,
                     room,
                     wires->escapes,
                     .core = schematic_bounds(schematic),
                     .strikes = memory_zeroed(schematic->links.count, sizeof(uint32_t)),
                     .error = error};
    bool routed =
        ground_prepare(&router.routes, schematic, room, clearance, wires->escapes, error) &&
        negotiate(&router);
    if (routed)
        begin_timing(&router);
    routed = routed && negotiate(&router) && collect_wire(&router, &wires->cells);
    *setback = router.setback;
    routes_free(&router.routes);
    free(router.strikes);
    ARRAY_FREE(router.queue);
    return routed;
}

void wires_free(Wires *wires)
{
    ARRAY_FREE(wires->cells);
    free(wires->escapes);
    wires->escapes = NULL;
}
