#include "synth/design/route.h"

#include "synth/route/detour.h"
#include "synth/route/search.h"

#include <inttypes.h>

enum {
    MOST_RETRIES = 10, // of one link
    MOST_JAMS = 12,    // of all links, before a looser placement is the better bet
    BUSY_RADIUS = 3,   // around a pin, where padding would wall it in
    LEAST_MARGIN = 12,
    ROOM_A_CELL = 40, // of padding, in cells of space
};

typedef struct {
    uint32_t link, retries;
    int64_t delay;     // with which it was laid
    size_t first_cell; // on the nets' stack
} Route;

typedef struct {
    int32_t stub;   // cells that are kept free in front of it while it has no wire
    uint32_t links; // that have been laid
} Berth;

typedef struct {
    Schematic *schematic;
    Balancer *balancer;
    Escape *escapes;
    Berth *berths; // of each pin
    Space space;
    Box core; // around the components
    Nets nets;
    ARRAY(Route) routes;
    size_t laid; // the first so many routes
    int64_t jams_left;
    Path path;
    Error *error;
} Router;

static Link *link_of(const Router *router, const Route *route)
{
    return &router->schematic->links.items[route->link];
}

static void change_stub(Router *router, uint32_t pin, void (*change)(Space *space, Vec3 at))
{
    const Escape *escape = &router->escapes[pin];
    for (int32_t i = 1; i <= router->berths[pin].stub; i++)
        change(&router->space, vec3_add(escape->end, vec3_scale(escape->facing, i)));
}

static void claim_pin(Router *router, uint32_t pin)
{
    if (!router->berths[pin].links++)
        change_stub(router, pin, space_remove_wire);
}

static void release_pin(Router *router, uint32_t pin)
{
    if (!--router->berths[pin].links)
        change_stub(router, pin, space_add_wire);
}

// Adds wire along a line for as long as it touches nothing but the cell before, and counts it.
static int32_t reserve_ray(Space *space, Vec3 from, Vec3 way, int32_t most)
{
    int32_t length = 0;
    for (; length < most && space_count(space, vec3_add(from, way)) == 1; length++) {
        from = vec3_add(from, way);
        space_add_wire(space, from);
    }
    return length;
}

// Stubs grow in turn, a cell at a time, so that none takes another's only way out. The room behind
// a terminal stays free for good: a larger design will need it.
static void reserve_stubs(Router *router, int32_t stub)
{
    const Schematic *schematic = router->schematic;
    for (int32_t length = 0; length < stub; length++) {
        for (uint32_t pin = 0; pin < schematic->pins.count; pin++) {
            const Escape *escape = &router->escapes[pin];
            const Vec3 tip = vec3_add(escape->end, vec3_scale(escape->facing, length));
            if (schematic->pins.items[pin].role && router->berths[pin].stub == length)
                router->berths[pin].stub += reserve_ray(&router->space, tip, escape->facing, 1);
        }
    }
    for (uint32_t pin = 0; pin < schematic->pins.count && stub; pin++) {
        const Escape *escape = &router->escapes[pin];
        const Vec3 tip =
            vec3_add(escape->end, vec3_scale(escape->facing, router->berths[pin].stub));
        if (schematic->pins.items[pin].role)
            space_mark_busy(&router->space, box_grow(box_of_cell(tip), MIN(stub, BUSY_RADIUS)));
        if (!pin_component(schematic, pin)->part)
            reserve_ray(&router->space, escape->end, vec3_scale(escape->facing, -1), INT32_MAX);
    }
}

static void estimate_delays(const Schematic *schematic)
{
    for (size_t i = 0; i < schematic->links.count; i++) {
        Link *link = &schematic->links.items[i];
        const int32_t distance =
            vec3_distance(pin_position(schematic, link->from), pin_position(schematic, link->to));
        link->least_delay = MAX(distance, DESIGN_LEAST_DELAY);
    }
}

// The room outside the components grows with the wire that will be needed only to waste time.
static bool create_space(Router *router, Box bounds)
{
    const Schematic *schematic = router->schematic;
    const Design *design = schematic->design;
    int64_t padding = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        padding += MAX(link_delay(schematic, link) - link->least_delay, 0);
        if (padding > DESIGN_MOST_PADDING)
            return design_fail(design, link->line, router->error,
                               "with %s -> %s, the delays are over the limit of %d cells of wire",
                               LINK_NAMES(schematic, link), DESIGN_MOST_PADDING);
    }
    int64_t margin = 0;
    while (margin * margin * margin < ROOM_A_CELL * padding)
        margin++;
    router->core = schematic_bounds(schematic);
    Box box = box_overlap(box_grow(router->core, LEAST_MARGIN + (int32_t)margin), bounds);
    const Vec3 size = box_size(bounds);
    if (design->within_line && (double)size.x * size.y * size.z <= SPACE_MOST_CELLS)
        box = bounds;
    if (box_is_empty(box))
        box = box_of_cell(bounds.low);
    if (!space_create(&router->space, box, router->error))
        return design_blame(design, schematic->links.items[0].line, router->error);
    for (size_t i = 0; i < schematic->components.count; i++)
        space_add_circuit(&router->space, schematic->components.items[i].circuit,
                          schematic->components.items[i].at);
    return true;
}

static bool create_escape(Router *router, const Link *link, uint32_t pin)
{
    if (escape_create(&router->escapes[pin], router->schematic, pin, &router->space, router->error))
        return true;
    error_prefix(router->error, "%s -> %s: ", LINK_NAMES(router->schematic, link));
    return design_blame(router->schematic->design, link->line, router->error);
}

// A net is known by the number of its source pin.
static bool create_escapes(Router *router)
{
    const Schematic *schematic = router->schematic;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        if (!create_escape(router, link, link->to))
            return false;
        if (router->nets.newest[link->from])
            continue;
        if (!create_escape(router, link, link->from) ||
            !nets_push(&router->nets, link->from, router->escapes[link->from].end, 0,
                       router->error))
            return false;
    }
    return true;
}

// Stated delays come first, the shortest leading, since they cannot give way. The outputs come
// last, since each of them may delay all the others.
static uint64_t urgency(const Router *router, const Link *link)
{
    if (link->stated_delay)
        return (uint64_t)link->stated_delay;
    return pin_component(router->schematic, link->to)->part ? UINT64_MAX - 1 : UINT64_MAX;
}

static void queue_links(Router *router)
{
    const Indices *links = &router->balancer->links;
    for (size_t i = 0; i < links->count; i++) {
        const Route route = {links->items[i]};
        ARRAY_PUSH(router->routes, route);
        Route *slot = ARRAY_LAST(router->routes);
        for (; slot > router->routes.items && urgency(router, link_of(router, slot - 1)) >
                                                  urgency(router, link_of(router, &route));
             slot--)
            slot[0] = slot[-1];
        *slot = route;
    }
}

static void change_path(Router *router, void (*change)(Space *space, Vec3 at))
{
    for (size_t i = 1; i + 1 < router->path.count; i++)
        change(&router->space, router->path.items[i]);
}

// Pads the path that has been found, and makes it part of the net if that works.
static bool pad_and_lay(Router *router, const Link *link, int64_t arrival, int64_t deadline,
                        bool *laid)
{
    Path *path = &router->path;
    const size_t extra = (size_t)(deadline - arrival);
    if (!ARRAY_TRY_RESERVE(*path, path->count + extra, router->error))
        return false;
    change_path(router, space_add_wire);
    *laid = detour_lengthen(&router->space, path, extra, router->core);
    if (!*laid)
        change_path(router, space_remove_wire);
    for (size_t i = 1; *laid && i + 1 < path->count; i++)
        if (!nets_push(&router->nets, link->from, path->items[i],
                       deadline - (int64_t)(path->count - 1 - i), router->error))
            return false;
    return true;
}

// `least` becomes the shortest delay that was found, or 0 if there is no way at all.
static bool try_link(Router *router, const Link *link, int64_t delay, int64_t *least, bool *laid)
{
    const Escape *escape = &router->escapes[link->to];
    Search search = {&router->space, &router->nets, link->from, escape->end,
                     .deadline = delay - escape->delay};
    const SearchAim last_aim = link->stated_delay ? SEARCH_EARLIEST : SEARCH_EARLY;
    for (search.aim = SEARCH_THRIFTY; search.aim <= last_aim && !*laid; search.aim++) {
        int64_t arrival;
        if (!search_path(&search, &router->path, &arrival, router->error))
            return false;
        if (!router->path.count && search.aim != SEARCH_THRIFTY)
            break;
        if (!router->path.count)
            continue;
        *least = arrival + escape->delay;
        if (*least <= delay && !pad_and_lay(router, link, arrival, search.deadline, laid))
            return false;
    }
    return true;
}

static void take_up(Router *router, const Route *route)
{
    while (router->nets.cells.count > route->first_cell)
        space_remove_wire(&router->space, nets_pop(&router->nets));
    release_pin(router, link_of(router, route)->from);
    release_pin(router, link_of(router, route)->to);
}

static bool fail_link(const Router *router, const Route *route, int64_t least)
{
    const Schematic *schematic = router->schematic;
    const Link *link = link_of(router, route);
    const char *remedy = schematic->design->within_line ? "make 'within' larger, or move the parts"
                                                        : "move the parts apart";
    if (!least)
        error_set(router->error, ERROR_INPUT,
                  "every way is blocked by other wire, scenery or the edge of the space; %s",
                  remedy);
    else if (least > route->delay && link->stated_delay)
        error_set(router->error, ERROR_INPUT,
                  "a delay of %" PRId64 " cannot be met; the least that can is %" PRId64,
                  route->delay, least);
    else
        error_set(router->error, ERROR_INPUT,
                  "there is no room for a delay of %" PRId64 ", where the direct way takes %" PRId64
                  "; %s",
                  route->delay, least, remedy);
    error_prefix(router->error, "%s -> %s: ", LINK_NAMES(schematic, link));
    return design_blame(schematic->design, link->line, router->error);
}

// The number of routes that can stay now that the balancer has changed.
static size_t count_unchanged(const Router *router)
{
    const Route *routes = router->routes.items;
    size_t kept = 0;
    while (kept < router->laid &&
           routes[kept].delay == link_delay(router->schematic, link_of(router, &routes[kept])))
        kept++;
    return kept;
}

// The link that failed is the first to be laid again, so that the others go round it. If it found
// no way or no room, it goes further up the queue each time.
static bool give_way(Router *router, int64_t least)
{
    Route *routes = router->routes.items;
    Route failed = routes[router->laid];
    Link *link = link_of(router, &failed);
    const bool is_late = least > failed.delay;
    if (++failed.retries > MOST_RETRIES || (!is_late && !router->jams_left--))
        return fail_link(router, &failed, least);
    size_t kept = router->laid - MIN(router->laid, (size_t)1 << failed.retries >> 1);
    if (!link->stated_delay && least && (is_late || failed.retries % 2 == 0 || !router->laid)) {
        link->least_delay = MAX(least, failed.delay + 1) + failed.retries / 2;
        if (!balancer_solve(router->balancer, router->error))
            return false;
        kept = count_unchanged(router);
    } else if (!router->laid) {
        return fail_link(router, &failed, least);
    }
    for (; router->laid > kept; router->laid--) {
        take_up(router, &routes[router->laid - 1]);
        routes[router->laid] = routes[router->laid - 1];
    }
    routes[kept] = failed;
    return true;
}

static bool lay_next(Router *router)
{
    Route *route = &router->routes.items[router->laid];
    const Link *link = link_of(router, route);
    route->delay = link_delay(router->schematic, link);
    route->first_cell = router->nets.cells.count;
    claim_pin(router, link->from);
    claim_pin(router, link->to);
    int64_t least = 0;
    bool laid = false;
    if (!try_link(router, link, route->delay, &least, &laid))
        return false;
    if (laid) {
        router->laid++;
        return true;
    }
    take_up(router, route);
    return give_way(router, least);
}

static bool collect_wire(const Router *router, Path *cells)
{
    const size_t pins = router->schematic->pins.count;
    if (!ARRAY_TRY_RESERVE(*cells, router->nets.cells.count + pins * ESCAPE_MOST_CELLS,
                           router->error))
        return false;
    for (size_t i = router->routes.items[0].first_cell; i < router->nets.cells.count; i++)
        ARRAY_PUSH(*cells, router->nets.cells.items[i].at);
    for (size_t pin = 0; pin < pins; pin++)
        for (int32_t i = 0; i < router->escapes[pin].count; i++)
            ARRAY_PUSH(*cells, router->escapes[pin].cells[i]);
    return true;
}

static bool route_all(Router *router, int32_t stub, Box bounds, Path *cells)
{
    estimate_delays(router->schematic);
    if (!balancer_solve(router->balancer, router->error) || !create_space(router, bounds) ||
        !create_escapes(router))
        return false;
    reserve_stubs(router, stub);
    queue_links(router);
    const bool is_confined = router->schematic->design->within_line;
    router->jams_left = MOST_JAMS + (is_confined ? (int64_t)router->routes.count : 0);
    while (router->laid < router->routes.count)
        if (!lay_next(router))
            return false;
    return collect_wire(router, cells);
}

bool route_links(Balancer *balancer, int32_t stub, Box bounds, Wires *wires, Error *error)
{
    const size_t pins = balancer->schematic->pins.count;
    *wires = (Wires){.escapes = memory_zeroed(pins + 1, sizeof(Escape))};
    if (!balancer->links.count)
        return true;
    Router router = {balancer->schematic,
                     balancer,
                     wires->escapes,
                     memory_zeroed(pins, sizeof(Berth)),
                     .nets = nets_create(pins),
                     .error = error};
    const bool routed = route_all(&router, stub, bounds, &wires->cells);
    free(router.berths);
    space_free(&router.space);
    nets_free(&router.nets);
    ARRAY_FREE(router.routes);
    ARRAY_FREE(router.path);
    return routed;
}

void wires_free(Wires *wires)
{
    ARRAY_FREE(wires->cells);
    free(wires->escapes);
    wires->escapes = NULL;
}
