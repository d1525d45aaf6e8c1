#include "synth/route/flood.h"

enum {
    MOST_DEAD_ENDS = 48,
    STANDING_COST = 8,
};

void flood_begin(Flood *flood, const RoutingGrid *grid, GridPoint track, int32_t first,
                 GridPoint low, GridPoint high)
{
    flood->grid = grid;
    flood->track = track;
    flood->first = flood->end = first;
    flood->first_row = MAX(low.v, 0);
    flood->rows = MIN(high.v + 1, grid->width) - flood->first_row;
    flood->first_word = (size_t)MAX(low.u, 0) / 64;
    flood->words = (size_t)MIN(high.u, grid->width - 1) / 64 + 1 - flood->first_word;
}

void flood_free(Flood *flood)
{
    ARRAY_FREE(flood->bits);
    ARRAY_FREE(flood->tried);
}

static uint64_t *row_of(const Flood *flood, int32_t plane, int32_t row)
{
    return flood->bits.items +
           ((size_t)(plane - flood->first) * (size_t)flood->rows + (size_t)row) * flood->words;
}

static void toggle(const Flood *flood, int32_t plane, GridPoint at)
{
    row_of(flood, plane, at.v - flood->first_row)[(size_t)at.u / 64 - flood->first_word] ^=
        UINT64_C(1) << at.u % 64;
}

bool flood_reaches(const Flood *flood, int32_t plane, GridPoint at)
{
    const size_t word = (size_t)at.u / 64 - flood->first_word;
    const int32_t row = at.v - flood->first_row;
    if (plane < flood->first || at.u < 0 || word >= flood->words || row < 0 || row >= flood->rows)
        return false;
    return row_of(flood, plane, row)[word] >> at.u % 64 & 1;
}

static void grow_row(const Flood *flood, int32_t plane, int32_t row)
{
    const uint64_t *below = row_of(flood, plane - 1, MAX(row - 1, 0));
    const uint64_t *level = row_of(flood, plane - 1, row);
    const uint64_t *above = row_of(flood, plane - 1, MIN(row + 1, flood->rows - 1));
    const int32_t v = flood->first_row + row;
    const uint64_t *transit = routing_row(flood->grid, NEAR_TRANSIT, plane, v) + flood->first_word;
    const uint64_t *tracks = routing_row(flood->grid, NEAR_TRACK, plane, v) + flood->first_word;
    uint64_t *grown = row_of(flood, plane, row);
    uint64_t left = 0, middle = below[0] | level[0] | above[0];
    for (size_t i = 0; i < flood->words; i++) {
        const uint64_t right =
            i + 1 < flood->words ? below[i + 1] | level[i + 1] | above[i + 1] : 0;
        grown[i] = (middle | middle << 1 | middle >> 1 | left >> 63 | right << 63) &
                   ~(transit[i] | tracks[i]);
        left = middle;
        middle = right;
    }
}

// A branch starts beside the track, whose next cell then sees two heads. A second branch at the
// same plane would make it three.
static void seed(const Flood *flood, int32_t plane)
{
    if (routing_is_near(flood->grid, NEAR_TRANSIT, plane, flood->track))
        return;
    for (int32_t i = 0; i < 9; i++) {
        const GridPoint at = {flood->track.u + i % 3 - 1, flood->track.v + i / 3 - 1};
        if (i != 4 && !routing_is_near(flood->grid, NEAR_TRANSIT, plane, at))
            toggle(flood, plane, at);
    }
}

bool flood_advance(Flood *flood, int32_t plane, Error *error)
{
    const size_t plane_words = (size_t)flood->rows * flood->words;
    for (; flood->end <= plane; flood->end++) {
        if (!ARRAY_TRY_RESERVE(flood->bits, (size_t)(flood->end - flood->first + 1) * plane_words,
                               error))
            return false;
        if (flood->end == flood->first)
            memset(flood->bits.items, 0, plane_words * sizeof(uint64_t));
        for (int32_t row = 0; row < flood->rows && flood->end > flood->first; row++)
            grow_row(flood, flood->end, row);
        seed(flood, flood->end);
    }
    return true;
}

static bool touches(const Trail *trail, int32_t plane, GridPoint at)
{
    for (int32_t back = trail->last - plane - 1; back <= trail->last - plane + 1; back++)
        if (back >= 0 && (size_t)back < trail->cells.count &&
            grid_point_distance(trail->cells.items[back], at) <= 1)
            return true;
    return false;
}

// The step back that gets nearest to the track, and of those the straightest. Behind another track
// none gets nearer, and going round must then beat standing still.
static bool choose_step(const Flood *flood, const Trail *trail, const Trail *other, GridPoint *step)
{
    const int32_t plane = trail->last - (int32_t)trail->cells.count;
    const GridPoint from = *ARRAY_LAST(trail->cells);
    const GridPoint before = trail->cells.count > 1 ? ARRAY_LAST(trail->cells)[-1] : from;
    const GridPoint ahead = {2 * from.u - before.u, 2 * from.v - before.v};
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < 9; i++) {
        const GridPoint at = {from.u + i % 3 - 1, from.v + i / 3 - 1};
        const int32_t cost = 4 * grid_point_distance(at, flood->track) +
                             2 * grid_point_manhattan(at, flood->track) +
                             grid_point_manhattan(at, ahead) + (i == 4 ? STANDING_COST : 0);
        if (cost < least && flood_reaches(flood, plane, at) && !touches(other, plane, at)) {
            least = cost;
            *step = at;
        }
    }
    return least != INT32_MAX;
}

// Depth first. A dead end is taken out of the flood until the search is over.
bool flood_trace(Flood *flood, int32_t plane, GridPoint at, const Trail *other, Trail *trail)
{
    trail->last = plane;
    trail->cells.count = flood->tried.count = 0;
    if (!touches(other, plane, at))
        ARRAY_PUSH(trail->cells, at);
    while (trail->cells.count && flood->tried.count < MOST_DEAD_ENDS &&
           grid_point_distance(*ARRAY_LAST(trail->cells), flood->track) > 1) {
        GridPoint step;
        if (choose_step(flood, trail, other, &step)) {
            ARRAY_PUSH(trail->cells, step);
            continue;
        }
        const GridPoint dead = trail->cells.items[--trail->cells.count];
        ARRAY_PUSH(flood->tried, vec3(plane - (int32_t)trail->cells.count, dead.u, dead.v));
        toggle(flood, ARRAY_LAST(flood->tried)->x, dead);
    }
    for (size_t i = 0; i < flood->tried.count; i++) {
        const Vec3 dead = flood->tried.items[i];
        toggle(flood, dead.x, (GridPoint){dead.y, dead.z});
    }
    return trail->cells.count && grid_point_distance(*ARRAY_LAST(trail->cells), flood->track) == 1;
}
