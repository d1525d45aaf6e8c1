#include "synth/route/routes.h"

Routes routes_create(size_t ports)
{
    return (Routes){.beside = {memory_zeroed(ports + 1, sizeof(Path)), ports, ports + 1}};
}

void routes_free(Routes *routes)
{
    for (size_t i = 0; i < routes->list.count; i++) {
        ARRAY_FREE(routes->list.items[i].path);
        ARRAY_FREE(routes->list.items[i].branches);
    }
    for (size_t i = 0; i < routes->nets.count; i++)
        ARRAY_FREE(routes->nets.items[i]);
    for (size_t i = 0; i < routes->beside.count; i++)
        ARRAY_FREE(routes->beside.items[i]);
    ARRAY_FREE(routes->list);
    ARRAY_FREE(routes->nets);
    ARRAY_FREE(routes->beside);
    space_free(&routes->space);
}

void routes_add(Routes *routes, uint32_t net, RouteEnd source, RouteEnd goal)
{
    if (net == routes->nets.count)
        ARRAY_PUSH(routes->nets, (Indices){0});
    ARRAY_PUSH(routes->nets.items[net], (uint32_t)routes->list.count);
    ARRAY_PUSH(routes->list, (Route){net, source, goal});
}

void routes_lay(Routes *routes, uint32_t number)
{
    Route *route = &routes->list.items[number];
    const Path *path = &route->path;
    route->bounds = box_empty();
    for (size_t i = 1; i + 1 < path->count; i++) {
        space_add_wire(&routes->space, WIRE_LAID, path->items[i]);
        box_include(&route->bounds, path->items[i]);
    }
    if (route->fork.parent)
        ARRAY_PUSH(routes->list.items[route->fork.parent - 1].branches, number);
    else
        ARRAY_PUSH(routes->beside.items[route->source.port], path->items[1]);
    ARRAY_PUSH(routes->beside.items[route->goal.port], path->items[path->count - 2]);
}

static void forget_cell(Path *cells, Vec3 at)
{
    Vec3 *cell = cells->items;
    while (!vec3_equal(*cell, at))
        cell++;
    *cell = cells->items[--cells->count];
}

static void forget_branch(Indices *branches, uint32_t number)
{
    uint32_t *branch = ARRAY_LAST(*branches);
    while (*branch != number)
        branch--;
    *branch = branches->items[--branches->count];
}

void routes_rip_up(Routes *routes, uint32_t number)
{
    Route *route = &routes->list.items[number];
    Path *path = &route->path;
    if (!path->count)
        return;
    while (route->branches.count)
        routes_rip_up(routes, *ARRAY_LAST(route->branches));
    for (size_t i = 1; i + 1 < path->count; i++)
        space_remove_wire(&routes->space, WIRE_LAID, path->items[i]);
    if (route->fork.parent)
        forget_branch(&routes->list.items[route->fork.parent - 1].branches, number);
    else
        forget_cell(&routes->beside.items[route->source.port], path->items[1]);
    forget_cell(&routes->beside.items[route->goal.port], path->items[path->count - 2]);
    path->count = 0;
}

// Whether a branch that starts at `at` touches this cell of its parent, as it may.
static bool is_in_fork(const Route *parent, Fork fork, Vec3 at, size_t index)
{
    return index >= fork.index && index < fork.index + BRANCH_REACH &&
           index + 1 < parent->path.count && vec3_distance(at, parent->path.items[index]) == 1;
}

static uint32_t count_in_fork(const Route *parent, Fork fork, Vec3 at)
{
    uint32_t count = 0;
    for (size_t i = 0; i < BRANCH_REACH; i++)
        count += is_in_fork(parent, fork, at, fork.index + i);
    return count;
}

static uint32_t count_branches_at(const Routes *routes, const Route *route, size_t index)
{
    uint32_t count = 0;
    for (size_t i = 0; i < route->branches.count; i++) {
        const Route *branch = &routes->list.items[route->branches.items[i]];
        count += is_in_fork(route, branch->fork, branch->path.items[1], index);
    }
    return count;
}

// A branch is also a way round the cell after its fork. If that cell were cut, a branch that forks
// there would be fed from further on, and fire late.
static bool has_fork_beside(const Routes *routes, const Route *route, size_t index)
{
    for (size_t i = 0; i < route->branches.count; i++) {
        const size_t other = routes->list.items[route->branches.items[i]].fork.index;
        if (other + 1 == index || other == index + 1)
            return true;
    }
    return false;
}

// A cell beside a straight wire touches three of its cells. It fires together with the middle one,
// and the third then sees two heads, which is as good as one. A third head would silence it.
uint32_t routes_touched_at_fork(const Routes *routes, Fork fork, Vec3 at)
{
    const Route *parent = &routes->list.items[fork.parent - 1];
    const size_t third = fork.index + BRANCH_REACH - 1;
    if (has_fork_beside(routes, parent, fork.index) ||
        vec3_equal(at, parent->path.items[fork.index + 1]) ||
        vec3_distance(at, parent->path.items[fork.index - 1]) <= 1 ||
        (is_in_fork(parent, fork, at, third) && count_branches_at(routes, parent, third)))
        return 0;
    return count_in_fork(parent, fork, at);
}

// Such cells fire together, or not at all.
uint32_t routes_touched_at_port(const Routes *routes, uint32_t port, Vec3 at)
{
    const Path *cells = &routes->beside.items[port];
    uint32_t count = 0;
    for (size_t i = 0; i < cells->count; i++)
        count += vec3_distance(cells->items[i], at) == 1;
    return count;
}

static bool is_in_conflict(const Routes *routes, const Route *route, size_t index, uint32_t around)
{
    const Vec3 at = route->path.items[index];
    const bool is_first = index == 1, is_last = index + 2 == route->path.count;
    uint32_t allowed = 3U - is_first - is_last;
    if (around == allowed)
        return false;
    allowed += count_branches_at(routes, route, index);
    if (is_first && route->fork.parent)
        allowed += count_in_fork(&routes->list.items[route->fork.parent - 1], route->fork, at);
    else if (is_first)
        allowed += routes_touched_at_port(routes, route->source.port, at);
    if (is_last)
        allowed += routes_touched_at_port(routes, route->goal.port, at);
    return around != allowed;
}

size_t routes_count_conflicts(Routes *routes, uint32_t number, uint8_t penalty)
{
    const Route *route = &routes->list.items[number];
    size_t count = 0;
    for (size_t i = 1; i + 1 < route->path.count; i++) {
        SpaceCell *cell = space_cell(&routes->space, route->path.items[i]);
        if (is_in_conflict(routes, route, i, cell->around[WIRE_LAID])) {
            cell->history = (uint8_t)MIN(cell->history + penalty, UINT8_MAX);
            count++;
        }
    }
    return count;
}
