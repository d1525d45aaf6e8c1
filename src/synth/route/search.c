#include "synth/route/search.h"

#include "base/heap.h"

// Tolls belong to cells, and no step costs as much as two. The cheapest way to a cell therefore
// never passes beside it first, and a path does not touch itself.
enum {
    MOST_PARENTS = 12, // routes of the net from which it tries to branch
    LEAST_MARGIN = 5,  // of the window around the direct way
    LEAST_WINDOW = 8000,
    SHORTEST_PADDED = 4, // a branch with fewer steps has no place for a hairpin
    HASTE = 1 << 16,     // the cost of a step when only time counts
    MOST_VISITS = 1000 * 1000,
    VISITS_A_CELL = 8, // of the distance, on top of those
};

typedef struct {
    Vec3 at;
    uint32_t parent; // plus one; 0 for a start
    Fork fork;       // of a start
    int64_t age, cost;
    bool closed;
} Node;

typedef struct {
    const Search *search;
    Route *route;
    Space *space;
    Box window;
    bool is_cramped; // the window has stopped it somewhere
    ARRAY(Node) nodes;
    Heap open;
    Error *error;
} Frontier;

// Slanted steps cost a little more, which keeps wire along the axes where that loses no time.
static int64_t travel_cost(const Search *search, Vec3 from, Vec3 to)
{
    const int64_t steps = vec3_distance(from, to);
    if (search->aim == SEARCH_EARLIEST)
        return HASTE * steps;
    return STEP_COST * steps + vec3_manhattan(from, to) - steps;
}

// Overestimating the rest makes the search head for the goal and not fan out.
static bool enqueue(Frontier *frontier, size_t number)
{
    const Search *search = frontier->search;
    const Node *node = &frontier->nodes.items[number];
    const Vec3 goal = frontier->route->goal.at;
    const int64_t rest = travel_cost(search, node->at, goal);
    const int64_t total =
        node->cost + rest +
        (search->aim == SEARCH_EARLIEST ? vec3_distance(node->at, goal) * 3 : rest / 3);
    const int64_t tie = MIN(vec3_manhattan(node->at, goal), UINT16_MAX);
    return heap_push(&frontier->open, (uint64_t)(total << 16 | tie), number, frontier->error);
}

// What it costs to start at this age and distance from the goal, or -1 if that is too late.
static int64_t start_cost(const Search *search, int64_t age, int64_t distance)
{
    if (search->aim == SEARCH_ON_TIME)
        return MAX(STEP_COST * (search->deadline - age - distance), -1);
    return search->aim == SEARCH_EARLY ? STEP_COST * age * 3 / 4 : HASTE * age;
}

static bool add_start(Frontier *frontier, Vec3 at, Fork fork, int64_t age)
{
    const Search *search = frontier->search;
    const int32_t distance = vec3_distance(at, frontier->route->goal.at);
    const int64_t cost = start_cost(search, age, distance);
    if (cost < 0 ||
        (search->aim == SEARCH_ON_TIME && cost && fork.parent && distance < SHORTEST_PADDED))
        return true;
    return ARRAY_TRY_PUSH(frontier->nodes, frontier->error, (Node){at, 0, fork, age, cost}) &&
           enqueue(frontier, frontier->nodes.count - 1);
}

// At best, what a branch from this route would cost; or -1.
static int64_t promise(const Frontier *frontier, const Route *parent)
{
    const Search *search = frontier->search;
    const Vec3 goal = frontier->route->goal.at;
    const int64_t distance = vec3_distance(goal, box_nearest(parent->bounds, goal));
    int64_t age = MAX(parent->first_age,
                      route_arrival(parent) - vec3_distance(parent->goal.at, goal) + distance);
    if (search->aim == SEARCH_ON_TIME)
        age = MAX(MIN(route_arrival(parent), search->deadline - distance), parent->first_age);
    const int64_t cost = start_cost(search, age, distance);
    return cost < 0 ? -1 : cost + distance * (search->aim == SEARCH_EARLIEST ? HASTE : STEP_COST);
}

// A net may have thousands of routes. This keeps the most promising, the best first.
static size_t choose_parents(const Frontier *frontier, HeapEntry parents[MOST_PARENTS + 1])
{
    const Routes *routes = frontier->search->routes;
    const Indices *net = &routes->nets.items[frontier->route->net];
    size_t count = 0;
    for (size_t i = 0; i < net->count; i++) {
        const Route *parent = &routes->list.items[net->items[i]];
        const int64_t cost = parent->path.count ? promise(frontier, parent) : -1;
        if (cost < 0)
            continue;
        size_t slot = count;
        for (; slot && parents[slot - 1].key > (uint64_t)cost; slot--)
            parents[slot] = parents[slot - 1];
        parents[slot] = (HeapEntry){(uint64_t)cost, net->items[i]};
        count = MIN(count + 1, MOST_PARENTS);
    }
    return count;
}

static bool add_starts(Frontier *frontier)
{
    HeapEntry parents[MOST_PARENTS + 1];
    const size_t count = choose_parents(frontier, parents);
    bool added = add_start(frontier, frontier->route->source.at, (Fork){0}, 0);
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = (uint32_t)parents[i].value;
        const Route *parent = &frontier->search->routes->list.items[number];
        for (size_t k = 1; k + 1 < parent->path.count && added; k++)
            added = add_start(frontier, parent->path.items[k], (Fork){number + 1, k},
                              parent->first_age + (int64_t)k);
    }
    return added;
}

// The toll for a step, or -1 if it cannot be taken.
static int64_t price_step(const Frontier *frontier, const Node *from, Vec3 at,
                          const SpaceCell *cell)
{
    const Search *search = frontier->search;
    const Route *route = frontier->route;
    const int32_t distance = vec3_distance(at, route->goal.at);
    const bool leaves_source = !from->parent && !from->fork.parent;
    if (!distance || cell_fixed_around(cell) != (uint32_t)leaves_source + (distance == 1))
        return -1;
    if (search->aim == SEARCH_ON_TIME && from->age + 1 + distance > search->deadline)
        return -1;
    uint32_t allowed = 0;
    if (leaves_source)
        allowed = routes_touched_at_port(search->routes, route->source.port, at);
    else if (!from->parent && !(allowed = routes_touched_at_fork(search->routes, from->fork, at)))
        return -1;
    if (distance == 1)
        allowed += routes_touched_at_port(search->routes, route->goal.port, at);
    const int64_t toll = space_toll(frontier->space, cell, cell->around[WIRE_LAID] - allowed);
    return search->aim == SEARCH_EARLIEST ? MIN(toll / STEP_COST, 2) : toll;
}

// A cell's node number is left over from some search, so it counts only if that node is there.
static bool reach(Frontier *frontier, SpaceCell *cell, Node node)
{
    Node *old = cell->node < frontier->nodes.count ? &frontier->nodes.items[cell->node] : NULL;
    if (old && old->parent && vec3_equal(old->at, node.at)) {
        if (old->closed || old->cost <= node.cost)
            return true;
        *old = node;
        return enqueue(frontier, cell->node);
    }
    cell->node = (uint32_t)frontier->nodes.count;
    return ARRAY_TRY_PUSH(frontier->nodes, frontier->error, node) && enqueue(frontier, cell->node);
}

static bool expand(Frontier *frontier, uint32_t number)
{
    const Search *search = frontier->search;
    const Node from = frontier->nodes.items[number];
    const Vec3 behind = from.parent ? frontier->nodes.items[from.parent - 1].at : from.at;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(from.at, vec3_around(i));
        if (i == AROUND_CENTER || (from.parent && vec3_distance(at, behind) <= 1))
            continue;
        if (!box_holds(frontier->window, at)) {
            frontier->is_cramped |= box_holds(frontier->space->box, at);
            continue;
        }
        SpaceCell *cell = space_cell(frontier->space, at);
        const int64_t toll = price_step(frontier, &from, at, cell);
        const bool turns = search->aim != SEARCH_EARLIEST &&
                           !vec3_equal(vec3_around(i), vec3_subtract(from.at, behind));
        const int64_t cost = from.cost + travel_cost(search, from.at, at) + (turns ? 2 : 0) + toll;
        if (toll >= 0 && !reach(frontier, cell, (Node){at, number + 1, .age = from.age + 1, cost}))
            return false;
    }
    return true;
}

static bool trace_back(const Frontier *frontier, const Node *last)
{
    const Node *nodes = frontier->nodes.items, *first = last;
    Route *route = frontier->route;
    size_t count = 2;
    for (; first->parent; first = &nodes[first->parent - 1])
        count++;
    if (!ARRAY_TRY_RESERVE(route->path, count, frontier->error))
        return false;
    route->fork = first->fork;
    route->first_age = first->age;
    route->path.count = count;
    route->path.items[--count] = route->goal.at;
    for (const Node *node = last; count; node = node->parent ? &nodes[node->parent - 1] : node)
        route->path.items[--count] = node->at;
    return true;
}

// If a goal can be reached only at a toll, the search first floods all that is cheaper. The window
// bounds that. In a thin space it is wider, since ways round are longer there.
static Box choose_window(const Frontier *frontier)
{
    const Box direct = box_between(frontier->route->goal.at,
                                   frontier->nodes.items[frontier->open.items[0].value].at);
    const Box all = frontier->space->box;
    const uint64_t least = MIN(LEAST_WINDOW, box_volume(all));
    for (int32_t margin = LEAST_MARGIN;; margin += margin / 2) {
        const Box window = box_overlap(box_grow(direct, margin), all);
        if (!box_is_empty(window) && box_volume(window) >= least)
            return window;
    }
}

static bool explore(Frontier *frontier, bool has_window)
{
    const Vec3 goal = frontier->route->goal.at;
    frontier->nodes.count = frontier->open.count = 0;
    if (!add_starts(frontier))
        return false;
    if (!frontier->open.count)
        return true;
    frontier->window = has_window ? choose_window(frontier) : frontier->space->box;
    int64_t visits =
        MOST_VISITS + VISITS_A_CELL * (int64_t)vec3_distance(frontier->route->source.at, goal);
    while (frontier->open.count && visits) {
        const uint32_t number = (uint32_t)heap_pop(&frontier->open).value;
        Node *node = &frontier->nodes.items[number];
        if (node->closed)
            continue;
        node->closed = true;
        visits--;
        if (node->parent && vec3_distance(node->at, goal) == 1)
            return trace_back(frontier, node);
        if (!expand(frontier, number))
            return false;
    }
    return true;
}

// Without this, a search for a goal that fixed wire has closed in would flood all the space.
static bool has_way_in(Space *space, const Route *route)
{
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(route->goal.at, vec3_around(i));
        if (i != AROUND_CENTER &&
            space_fixed_around(space, at) == 1U + (vec3_distance(at, route->source.at) == 1))
            return true;
    }
    return false;
}

bool search_path(const Search *search, Error *error)
{
    Route *route = &search->routes->list.items[search->route];
    Frontier frontier = {search, route, &search->routes->space, .error = error};
    route->path.count = 0;
    if (!has_way_in(frontier.space, route))
        return true;
    bool searched = explore(&frontier, true);
    if (searched && !route->path.count && frontier.is_cramped)
        searched = explore(&frontier, false);
    ARRAY_FREE(frontier.nodes);
    ARRAY_FREE(frontier.open);
    return searched;
}
