#include "synth/route/detour.h"

enum {
    MOST_GAIN = 32,    // of one hairpin
    WIDEST_WINDOW = 8, // steps that it replaces
    MOST_TRIES = 600,  // cells, for one hairpin
    TURNING_ROOM = 4,  // spare steps that a hairpin needs to turn round
};

typedef struct {
    Space *space;
    Box core;
    uint32_t heeded; // the bits of a cell's count and mark
    Vec3 goal;
    Vec3 cells[MOST_GAIN + WIDEST_WINDOW];
    int32_t length, tries;
} Hairpin;

typedef struct {
    Vec3 at;
    int32_t cost;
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

// `left` counts the cell being chosen. Sorts the choices, the cheapest first.
static int32_t list_choices(const Hairpin *hairpin, Vec3 from, Vec3 heading, int32_t left,
                            Choice *choices)
{
    int32_t count = 0;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(from, vec3_around(i));
        const int32_t distance = vec3_distance(at, hairpin->goal);
        if (i == AROUND_CENTER || !distance || distance > left ||
            (space_count_and_mark(hairpin->space, at) & hairpin->heeded) != (left == 1 ? 2 : 1))
            continue;
        const Choice choice = {at, choice_cost(hairpin, from, heading, at, left)};
        int32_t slot = count++;
        for (; slot && choices[slot - 1].cost > choice.cost; slot--)
            choices[slot] = choices[slot - 1];
        choices[slot] = choice;
    }
    return count;
}

static bool extend(Hairpin *hairpin, Vec3 from, Vec3 heading, int32_t laid)
{
    if (laid == hairpin->length)
        return true;
    Choice choices[AROUND];
    const int32_t count = list_choices(hairpin, from, heading, hairpin->length - laid, choices);
    for (int32_t i = 0; i < count && hairpin->tries < MOST_TRIES; i++) {
        const Vec3 at = choices[i].at;
        hairpin->tries++;
        hairpin->cells[laid] = at;
        space_add_wire(hairpin->space, at);
        if (extend(hairpin, at, vec3_subtract(at, from), laid + 1))
            return true;
        space_remove_wire(hairpin->space, at);
    }
    return false;
}

// Replaces the cells between `first` and `last`.
static bool replace_window(Hairpin *hairpin, Path *path, size_t first, size_t last, size_t gain)
{
    Vec3 *cells = path->items;
    for (size_t i = first + 1; i < last; i++)
        space_remove_wire(hairpin->space, cells[i]);
    hairpin->goal = cells[last];
    hairpin->length = (int32_t)(last - first - 1 + gain);
    hairpin->tries = 0;
    if (!extend(hairpin, cells[first], vec3(0, 0, 0), 0)) {
        for (size_t i = first + 1; i < last; i++)
            space_add_wire(hairpin->space, cells[i]);
        return false;
    }
    memmove(cells + last + gain, cells + last, (path->count - last) * sizeof *cells);
    memcpy(cells + first + 1, hairpin->cells, (size_t)hairpin->length * sizeof *cells);
    path->count += gain;
    return true;
}

// Returns how much longer the path has become.
static size_t sweep(Hairpin *hairpin, Path *path, size_t extra, size_t most_gain, size_t width)
{
    size_t gained = 0;
    for (size_t last = path->count - 1; last >= 2 && gained < extra;) {
        const size_t first = last - MIN(last, width), gain = MIN(extra - gained, most_gain);
        if (replace_window(hairpin, path, first, last, gain)) {
            gained += gain;
            last = first;
        } else {
            last--;
        }
    }
    return gained;
}

bool detour_lengthen(Space *space, Path *path, size_t extra, Box core)
{
    Hairpin hairpin = {space, core, UINT32_MAX};
    size_t most_gain = MOST_GAIN;
    while (extra && most_gain) {
        size_t gained = sweep(&hairpin, path, extra, most_gain, WIDEST_WINDOW / 2);
        if (!gained)
            gained = sweep(&hairpin, path, extra, most_gain, WIDEST_WINDOW);
        if (!gained && hairpin.heeded & SPACE_BUSY)
            hairpin.heeded &= ~(uint32_t)SPACE_BUSY;
        else if (!gained)
            most_gain = MIN(most_gain, extra) / 2;
        extra -= gained;
    }
    return !extra;
}
