#include "synth/route/grid.h"

static size_t plane_words(const RoutingGrid *grid)
{
    return routing_row_offset(grid, NEAR_TRANSIT, grid->width);
}

bool routing_create(RoutingGrid *grid, int32_t side, Error *error)
{
    const int32_t width = TRACK_PITCH * side + 1;
    *grid = (RoutingGrid){side, width, howmany((size_t)width, 64)};
    grid->blank = memory_try(plane_words(grid), sizeof(uint64_t), error);
    grid->sites = memory_try((size_t)side * (size_t)side, sizeof(Site), error);
    if (!grid->blank || !grid->sites)
        return false;
    for (int32_t v = 0; v < width; v++)
        grid->blank[routing_row_offset(grid, NEAR_TRACK, v) + grid->words - 1] = UINT64_MAX
                                                                                 << width % 64;
    return true;
}

void routing_free(RoutingGrid *grid)
{
    for (size_t i = 0; i < grid->planes.count; i++)
        free(grid->planes.items[i]);
    ARRAY_FREE(grid->planes);
    free(grid->blank);
    free(grid->sites);
    ARRAY_FREE(grid->cells);
}

bool routing_extend(RoutingGrid *grid, int32_t plane, Error *error)
{
    const size_t words = plane_words(grid);
    if ((size_t)plane * words * sizeof(uint64_t) > ROUTING_MOST_BYTES)
        return fail_input(error,
                          "the circuit would be over %d cells long and %d wide, which is too large",
                          plane, grid->width);
    while (grid->planes.count <= (size_t)plane) {
        uint64_t *copy = memory_try_copy(grid->blank, words, sizeof *copy, error);
        if (!copy || !ARRAY_TRY_PUSH(grid->planes, error, copy)) {
            free(copy);
            return false;
        }
    }
    return true;
}

static void mark_around(const RoutingGrid *grid, uint64_t *plane, Nearness kind, GridPoint at,
                        bool near)
{
    for (int32_t v = MAX(at.v - 1, 0); v <= MIN(at.v + 1, grid->width - 1); v++) {
        uint64_t *row = plane + routing_row_offset(grid, kind, v);
        for (int32_t u = MAX(at.u - 1, 0); u <= MIN(at.u + 1, grid->width - 1); u++) {
            const uint64_t bit = UINT64_C(1) << u % 64;
            row[u / 64] = near ? row[u / 64] | bit : row[u / 64] & ~bit;
        }
    }
}

bool routing_add_cell(RoutingGrid *grid, int32_t plane, GridPoint at, Error *error)
{
    for (int32_t near = plane - 1; near <= plane + 1; near++)
        mark_around(grid, grid->planes.items[near], NEAR_TRANSIT, at, true);
    if (at.u % TRACK_PITCH && at.v % TRACK_PITCH)
        routing_site(grid, at)->free_from = MAX(routing_site(grid, at)->free_from, plane + 2);
    grid->top = MAX(grid->top, plane);
    return ARRAY_TRY_PUSH(grid->cells, error, vec3(plane, at.u, at.v));
}

static void mark_track(const RoutingGrid *grid, GridPoint at, int32_t first, bool taken)
{
    for (size_t plane = (size_t)first; plane < grid->planes.count; plane++)
        mark_around(grid, grid->planes.items[plane], NEAR_TRACK, at, taken);
    mark_around(grid, grid->blank, NEAR_TRACK, at, taken);
    routing_site(grid, at)->taken = taken;
}

void routing_open_track(RoutingGrid *grid, GridPoint at, int32_t first)
{
    mark_track(grid, at, MAX(first - 1, 0), true);
    grid->top = MAX(grid->top, first);
}

void routing_close_track(RoutingGrid *grid, GridPoint at, int32_t last)
{
    mark_track(grid, at, last + 2, false);
    routing_site(grid, at)->free_from = MAX(routing_site(grid, at)->free_from, last + 2);
}
