#include "testing.h"

#include <string.h>

const Neighborhood all_neighborhoods[3] = {NEIGHBORS_26, NEIGHBORS_18, NEIGHBORS_6};

void assert_contains(const char *text, const char *fragment)
{
    if (!strstr(text, fragment))
        fail_msg("'%s' does not contain '%s'", text, fragment);
}

static void assert_same_cell(const Circuit *circuit, const Grid *expected, Vec3 at)
{
    if (circuit_get(circuit, at) != grid_get(expected, at))
        fail_msg("in %dx%dx%d with %u neighbours, %d,%d,%d is %s, not %s", XYZ(expected->size),
                 expected->neighborhood, XYZ(at), cell_name(circuit_get(circuit, at)),
                 cell_name(grid_get(expected, at)));
}

void assert_same_cells(const Circuit *circuit, const Grid *expected)
{
    if (!vec3_equal(circuit->size, expected->size))
        fail_msg("the size is %dx%dx%d, not %dx%dx%d", XYZ(circuit->size), XYZ(expected->size));
    // Most cells are empty in both, so only the wire of each is looked up in the other.
    for (uint64_t i = 0; i < vec3_volume(expected->size); i++)
        if (expected->cells[i])
            assert_same_cell(circuit, expected, grid_position(expected, i));
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);)
        if (grid_get(expected, cursor.at) == CELL_EMPTY)
            assert_same_cell(circuit, expected, cursor.at);
}

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed << 32;
}

int32_t random_below(int32_t bound)
{
    return (int32_t)(hash_mix(++random_state) % (uint64_t)bound);
}

Grid random_grid(Vec3 size, Neighborhood neighborhood, int32_t wire, int32_t electrons)
{
    Grid grid = grid_create(size, neighborhood);
    for (uint64_t i = 0; i < vec3_volume(size); i++) {
        const int32_t roll = random_below(100);
        if (random_below(100) < wire)
            grid.cells[i] = roll < electrons       ? CELL_HEAD
                            : roll < 2 * electrons ? CELL_TAIL
                                                   : CELL_CONDUCTOR;
    }
    return grid;
}

Grid grid_from_text(const char *text)
{
    static const char symbols[] = ".@~#";
    const int32_t row = (int32_t)strcspn(text, "|/") + 1, layer = (int32_t)strcspn(text, "/") + 1;
    Grid grid =
        grid_create(vec3(row - 1, layer / row, ((int32_t)strlen(text) + 1) / layer), NEIGHBORS_26);
    for (int32_t i = 0; text[i]; i++)
        if (i % row < row - 1)
            grid_set(&grid, vec3(i % row, grid.size.y - 1 - i % layer / row, i / layer),
                     (Cell)(strchr(symbols, text[i]) - symbols));
    return grid;
}

void assert_loads_as(const char *name, Span content, const char *expected)
{
    Loaded loaded;
    assert_succeeds(load_memory(name, content, &(LoadOptions){0}, &loaded, &error));
    Grid grid = grid_from_text(expected);
    assert_same_cells(loaded.circuit, &grid);
    grid_free(&grid);
    loaded_free(&loaded);
}

void assert_load_fails(const char *name, Span content, const char *fragment)
{
    Loaded loaded;
    assert_refused(load_memory(name, content, &(LoadOptions){0}, &loaded, &error), fragment);
    loaded_free(&loaded);
}
