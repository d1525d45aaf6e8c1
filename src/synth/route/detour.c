#include "synth/route/detour.h"

enum {
    MOST_GAIN = 32,    // of one hairpin
    WIDEST_WINDOW = 7, // steps that it replaces
    TURNING_ROOM = 4,  // spare steps that a hairpin needs to turn round
};

// One way of trying. A sweep along the path is repeated until it has failed everywhere.
typedef struct {
    int32_t gain, width;
    int32_t tries;  // cells, for one hairpin
    bool is_shy;    // of cells that are busy, or have been fought over
    int32_t budget; // for touching other routes, in multiples of the pressure
} Tactic;

static const Tactic tactics[] = {
    {MOST_GAIN, 4, 60, true},
    {8, 4, 30, true},
    {8, 4, 40},
    {4, 4, 30},
    {2, 3, 20},
    {1, 4, 30},
    {6, WIDEST_WINDOW, 80},
    {3, WIDEST_WINDOW, 60},
    {1, WIDEST_WINDOW, 60},
    {8, 4, 40, false, 3},
    {3, 4, 30, false, 3},
    {1, 4, 30, false, 3},
    {8, 4, 40, false, 12},
    {2, 5, 30, false, 12},
    {8, 4, 60, false, 1000},
    {3, WIDEST_WINDOW, 60, false, 1000},
    {1, WIDEST_WINDOW, 60, false, 1000},
};

typedef struct {
    Space *space;
    Box core;
    Path *path;
    size_t kept;      // cells at its start
    bool *has_failed; // of each of its cells: the window that ends there, with this tactic
    const Tactic *tactic;

    Vec3 goal;
    Vec3 cells[MOST_GAIN + WIDEST_WINDOW];
    int32_t length, tries;
} Hairpin;

typedef struct {
    Vec3 at;
    int64_t cost, toll;
} Choice;

static int32_t choice_cost(const Hairpin *hairpin, Vec3 from, Vec3 heading, Vec3 at, int32_t left)
{
    const int32_t distance = vec3_distance(at, hairpin->goal);
    int32_t cost = 4 * vec3_manhattan(from, at);
    cost += vec3_equal(vec3_subtract(at, from), heading) ? 0 : 2;
    cost += 5 * vec3_manhattan(at, box_nearest(hairpin->core, at));
    if (left - distance <= TURNING_ROOM)
        cost += 3 * distance + vec3_manhattan(at, hairpin->goal);
    return cost;
}

// The hairpin's cells are not in the space yet. These are the ones that its next cell might touch.
static int32_t list_near_cells(const Hairpin *hairpin, Vec3 from, int32_t laid, Vec3 *near)
{
    int32_t count = 0;
    for (int32_t i = 0; i + 1 < laid; i++)
        if (vec3_distance(hairpin->cells[i], from) <= 2)
            near[count++] = hairpin->cells[i];
    return count;
}

static bool touches_any(Vec3 at, const Vec3 *cells, int32_t count)
{
    while (count--)
        if (vec3_distance(at, cells[count]) <= 1)
            return true;
    return false;
}

// Sorts them, the cheapest first.
static int32_t list_choices(const Hairpin *hairpin, Vec3 from, Vec3 heading, int32_t laid,
                            int64_t budget, Choice *choices)
{
    Vec3 near[MOST_GAIN + WIDEST_WINDOW];
    const int32_t near_count = list_near_cells(hairpin, from, laid, near);
    const int32_t left = hairpin->length - laid;
    int32_t count = 0;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(from, vec3_around(i));
        const int32_t distance = vec3_distance(at, hairpin->goal);
        if (i == AROUND_CENTER || distance > left || (left > 1 ? distance <= 1 : !distance) ||
            touches_any(at, near, near_count))
            continue;
        const SpaceCell *cell = space_cell(hairpin->space, at);
        if (cell->around[WIRE_OWN] != (!laid || left == 1) || cell_fixed_around(cell) ||
            (hairpin->tactic->is_shy && (cell->around[WIRE_FIXED] & SPACE_BUSY || cell->history)))
            continue;
        const int64_t toll = space_toll(hairpin->space, cell, cell->around[WIRE_LAID]);
        if (cell->around[WIRE_LAID] && toll > budget)
            continue;
        const Choice choice = {at, choice_cost(hairpin, from, heading, at, left) + toll,
                               cell->around[WIRE_LAID] ? toll : 0};
        int32_t slot = count++;
        for (; slot && choices[slot - 1].cost > choice.cost; slot--)
            choices[slot] = choices[slot - 1];
        choices[slot] = choice;
    }
    return count;
}

static bool extend(Hairpin *hairpin, Vec3 from, Vec3 heading, int32_t laid, int64_t budget)
{
    if (laid == hairpin->length)
        return true;
    Choice choices[AROUND];
    const int32_t count = list_choices(hairpin, from, heading, laid, budget, choices);
    for (int32_t i = 0; i < count && hairpin->tries > 0; i++) {
        const Vec3 at = choices[i].at;
        hairpin->tries--;
        hairpin->cells[laid] = at;
        if (extend(hairpin, at, vec3_subtract(at, from), laid + 1, budget - choices[i].toll))
            return true;
    }
    return false;
}

// Replaces the cells between `first` and `last`.
static bool replace_window(Hairpin *hairpin, size_t first, size_t last, size_t gain)
{
    Path *path = hairpin->path;
    Vec3 *cells = path->items;
    for (size_t i = first + 1; i < last; i++)
        space_remove_wire(hairpin->space, WIRE_OWN, cells[i]);
    hairpin->goal = cells[last];
    hairpin->length = (int32_t)(last - first - 1 + gain);
    hairpin->tries = hairpin->tactic->tries;
    const bool found = extend(hairpin, cells[first], vec3(0, 0, 0), 0,
                              hairpin->tactic->budget * hairpin->space->pressure);
    if (found) {
        memmove(cells + last + gain, cells + last, (path->count - last) * sizeof *cells);
        memcpy(cells + first + 1, hairpin->cells, (size_t)hairpin->length * sizeof *cells);
        memmove(hairpin->has_failed + last + gain, hairpin->has_failed + last, path->count - last);
        memset(hairpin->has_failed + first + 1, false, (size_t)hairpin->length);
        path->count += gain;
        last += gain;
    }
    for (size_t i = first + 1; i < last; i++)
        space_add_wire(hairpin->space, WIRE_OWN, cells[i]);
    return found;
}

// Returns how much longer the path has become.
static size_t sweep(Hairpin *hairpin, size_t extra)
{
    size_t gained = 0;
    for (size_t last = hairpin->path->count - 1; last > hairpin->kept && gained < extra;) {
        const size_t first = last - MIN(last + 1 - hairpin->kept, (size_t)hairpin->tactic->width);
        const size_t gain = MIN(extra - gained, (size_t)hairpin->tactic->gain);
        if (!hairpin->has_failed[last] && replace_window(hairpin, first, last, gain)) {
            gained += gain;
            if (hairpin->tactic->budget)
                break;
            last = first;
        } else {
            hairpin->has_failed[last--] = true;
        }
    }
    return gained;
}

typedef void WireChange(Space *space, WireKind kind, Vec3 at);

// While it is padded, the path counts as its own wire, and so do the fixed cells at its ends.
static void change_path(Space *space, const Route *route, WireChange *own, WireChange *fixed)
{
    for (size_t i = 0; i < route->path.count; i++)
        own(space, WIRE_OWN, route->path.items[i]);
    fixed(space, WIRE_FIXED, route->goal.at);
    if (!route->fork.parent)
        fixed(space, WIRE_FIXED, route->source.at);
}

bool detour_lengthen(Space *space, Route *route, size_t extra, Box core, Error *error)
{
    Path *path = &route->path;
    const size_t count = path->count + extra;
    // A branch keeps its first cell, which has been chosen to suit its parent.
    Hairpin hairpin = {space, core, path, route->fork.parent ? 2 : 1};
    if (!ARRAY_TRY_RESERVE(*path, count, error) ||
        !(hairpin.has_failed = memory_try(count, sizeof(bool), error)))
        return false;
    change_path(space, route, space_add_wire, space_remove_wire);
    for (size_t i = 0; i < COUNT_OF(tactics) && path->count < count; i++) {
        const size_t before = path->count;
        hairpin.tactic = &tactics[i];
        memset(hairpin.has_failed, false, count);
        // A hairpin that has paid to get out of a tight spot may have led to free room.
        while (sweep(&hairpin, count - path->count) && !tactics[i].budget)
            continue;
        if (tactics[i].budget && path->count > before)
            i = 1;
    }
    change_path(space, route, space_remove_wire, space_add_wire);
    free(hairpin.has_failed);
    return true;
}
