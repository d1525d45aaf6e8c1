// The wire that has been laid. A route takes one source's signal to one goal. It starts at the
// source or branches off another route of the same net, so that a net is a tree. A cell's age is
// how long after the source it fires.
//
// Routes may touch where one branches off another, and beside a port that they share. Any other
// contact is a conflict.
#pragma once

#include "synth/route/space.h"

enum {
    BRANCH_REACH = 3 // cells of its parent that a branch may touch
};

typedef struct {
    uint32_t port; // a number that routes to or from this cell have in common
    Vec3 at;
} RouteEnd;

typedef struct {
    uint32_t parent; // a route, plus one; or 0 for the source
    size_t index;    // in its path
} Fork;

typedef struct {
    uint32_t net;
    RouteEnd source, goal;

    // From the cell at which it forks to the goal. It owns the cells between those two.
    Path path; // empty while it is not laid
    Fork fork;
    int64_t first_age;
    Box bounds;
    Indices branches;
} Route;

typedef struct {
    Space space;
    ARRAY(Route) list;
    ARRAY(Indices) nets; // the routes of each
    ARRAY(Path) beside;  // each port: the cells of routes that touch it
} Routes;

// The space is the caller's to create.
Routes routes_create(size_t ports);
void routes_free(Routes *routes);
// Nets are numbered from 0, in the order in which they first come.
void routes_add(Routes *routes, uint32_t net, RouteEnd source, RouteEnd goal);

// The route's path, fork and first age have been set.
void routes_lay(Routes *routes, uint32_t number);
// Its branches go with it.
void routes_rip_up(Routes *routes, uint32_t number);
// Counts the cells of a route that are in conflict, and adds `penalty` to the history of each.
size_t routes_count_conflicts(Routes *routes, uint32_t number, uint8_t penalty);

// How many cells of its parent a branch that starts at `at` would touch without conflict. It is 0
// if the branch would upset the net's timing, now or after one cut.
uint32_t routes_touched_at_fork(const Routes *routes, Fork fork, Vec3 at);
// The same for a cell beside a port, and the other routes there.
uint32_t routes_touched_at_port(const Routes *routes, uint32_t port, Vec3 at);

// The age of its goal.
static inline int64_t route_arrival(const Route *route)
{
    return route->first_age + (int64_t)route->path.count - 1;
}
