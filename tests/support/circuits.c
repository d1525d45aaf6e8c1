#include "circuits.h"

#include "testing.h"

void add_ring(Grid *grid, Vec3 corner, int32_t length)
{
    for (int32_t x = 1; x <= length; x++) {
        grid_set(grid, vec3_add(corner, vec3(x, 0, 0)), CELL_CONDUCTOR);
        grid_set(grid, vec3_add(corner, vec3(x, 2, 0)), CELL_CONDUCTOR);
    }
    grid_set(grid, vec3_add(corner, vec3(0, 1, 0)), CELL_CONDUCTOR);
    grid_set(grid, vec3_add(corner, vec3(length + 1, 1, 0)), CELL_CONDUCTOR);
    grid_set(grid, vec3_add(corner, vec3(1, 0, 0)), CELL_TAIL);
    grid_set(grid, vec3_add(corner, vec3(2, 0, 0)), CELL_HEAD);
}

static Vec3 random_cell(const Grid *grid)
{
    return grid_position(grid, (uint64_t)random_below((int32_t)vec3_volume(grid->size)));
}

static Cell random_state(int32_t electrons)
{
    const int32_t roll = random_below(1000);
    return cell_from_bits(roll < electrons, roll < 2 * electrons);
}

Grid random_wires(Vec3 size, Neighborhood neighborhood, int32_t wires, int32_t electrons)
{
    Grid grid = grid_create(size, neighborhood);
    for (int32_t wire = 0; wire < wires; wire++) {
        Vec3 at = random_cell(&grid);
        grid_set(&grid, at, CELL_CONDUCTOR);
        for (int32_t leg = 0; leg < 6; leg++) {
            const int32_t axis = random_below(AXES), goal = random_below(size.on[axis]);
            while (at.on[axis] != goal) {
                at.on[axis] += goal > at.on[axis] ? 1 : -1;
                grid_set(&grid, at, random_state(electrons));
            }
        }
    }
    return grid;
}

Vec3 random_wire_cell(const Grid *grid)
{
    for (;;) {
        const Vec3 at = random_cell(grid);
        if (grid_get(grid, at) != CELL_EMPTY)
            return at;
    }
}
