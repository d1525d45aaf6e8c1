#include "synth/place/legs.h"

#include "base/numbers.h"

enum {
    CYCLE_MULTIPLE = 12, // which suits the clocks of the library's parts
};

const Leg *legs_find(const Legs *legs, int32_t plane)
{
    const Leg *leg = legs->list.items;
    while (plane > leg->last)
        leg++;
    return leg;
}

Vec3 leg_cell(const Leg *leg, int32_t plane, GridPoint at)
{
    return vec3_add(leg->origin, vec3(leg->heading * (plane - leg->first), at.u, at.v));
}

Vec3 legs_turn_cell(const Legs *legs, const Leg *leg, int32_t step, GridPoint at)
{
    const int32_t apex = legs->slant + 1, aside = MIN(MAX(step - apex + 1, 0), 2);
    Vec3 cell = leg_cell(leg, leg->last + apex - abs(step - apex), at);
    cell = vec3_add(cell, vec3_scale(leg->way, step));
    return vec3_add(cell, vec3_scale(leg->aside, aside));
}

static int32_t time_from_first_plane(const Legs *legs, int32_t plane)
{
    const Leg *first = legs->list.items;
    int32_t time =
        plane - first->first + (int32_t)(legs_find(legs, plane) - first) * legs_turn_length(legs);
    for (size_t i = 0; i < legs->layout->stalls.count; i++)
        time +=
            legs->layout->stalls.items[i].first < plane ? legs->layout->stalls.items[i].delay : 0;
    return time;
}

int32_t legs_time(const Legs *legs, int32_t plane)
{
    return (legs->is_ring ? legs->slant + PORT_STUB : 0) + time_from_first_plane(legs, plane);
}

int32_t legs_cycle(const Legs *legs)
{
    return time_from_first_plane(legs, ARRAY_LAST(legs->list)->last) + legs_turn_length(legs) + 1;
}

// The legs snake through a square, seen along x. Steps aside alternate, so that they do not add up.
static void arrange(const Legs *legs)
{
    const int32_t columns = (int32_t)square_root_up(legs->list.count);
    Vec3 signs = vec3(1, 1, 1);
    for (int32_t i = 0; i < (int32_t)legs->list.count; i++) {
        Leg *leg = &legs->list.items[i];
        leg->heading = i % 2 ? -1 : 1;
        if (i)
            leg->origin = legs_turn_cell(legs, leg - 1, legs_turn_length(legs) + 1, (GridPoint){0});
        const bool rises = i % columns == columns - 1 && !legs->is_ring;
        const bool returns = i / columns % 2 || (legs->is_ring && i);
        leg->way = rises ? vec3(0, 0, 1) : vec3(0, returns ? -1 : 1, 0);
        const int32_t axis = rises ? AXIS_Y : AXIS_Z;
        leg->aside.on[axis] = signs.on[axis];
        signs.on[axis] = -signs.on[axis];
    }
}

// The two legs become equally long, and then longer until the cycle is such a multiple.
static void close_ring(const Legs *legs, int32_t multiple)
{
    Leg *out = &legs->list.items[0], *back = &legs->list.items[1];
    const int32_t length = MAX(out->last + 2, back->last - back->first + 1);
    out->first = out->last + 1 - length;
    back->last = back->first - 1 + length;
    const int32_t padding = (roundup(legs_cycle(legs), multiple) - legs_cycle(legs)) / 2;
    out->first -= padding;
    back->last += padding;
}

Legs legs_plan(const Layout *layout, const Netlist *netlist)
{
    Legs legs = {layout, netlist->is_ring, layout->grid.width / 2 + 1};
    int32_t first = legs.is_ring ? 0 : -CLOCK_PLANES;
    for (size_t i = 0; i <= layout->folds.count; i++) {
        const int32_t last =
            i < layout->folds.count ? layout->folds.items[i] : layout->grid.top + 2;
        ARRAY_PUSH(legs.list, (Leg){first, last});
        first = last + 1;
    }
    if (legs.is_ring)
        close_ring(&legs, netlist->banks.count ? BANK_LOOP_LENGTH : CYCLE_MULTIPLE);
    arrange(&legs);
    return legs;
}
