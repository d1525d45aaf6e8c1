#include "reference.h"

#include <string.h>

Grid grid_create(Vec3 size, Neighborhood neighborhood)
{
    return (Grid){size, neighborhood, memory_zeroed(vec3_volume(size), 1)};
}

Grid grid_copy(const Grid *grid)
{
    return (Grid){grid->size, grid->neighborhood,
                  memory_copy(grid->cells, vec3_volume(grid->size), 1)};
}

void grid_free(Grid *grid)
{
    free(grid->cells);
}

static int64_t index_of(const Grid *grid, Vec3 at)
{
    return ((int64_t)at.z * grid->size.y + at.y) * grid->size.x + at.x;
}

Vec3 grid_position(const Grid *grid, uint64_t index)
{
    const int32_t i = (int32_t)index;
    return vec3(i % grid->size.x, i / grid->size.x % grid->size.y, i / grid->size.x / grid->size.y);
}

Cell grid_get(const Grid *grid, Vec3 at)
{
    for (int axis = 0; axis < AXES; axis++)
        if (at.on[axis] < 0 || at.on[axis] >= grid->size.on[axis])
            return CELL_EMPTY;
    return grid->cells[index_of(grid, at)];
}

void grid_set(Grid *grid, Vec3 at, Cell cell)
{
    grid->cells[index_of(grid, at)] = (uint8_t)cell;
}

bool grid_equal(const Grid *a, const Grid *b)
{
    return memcmp(a->cells, b->cells, vec3_volume(a->size)) == 0;
}

static int heads_around(const Grid *grid, Vec3 at)
{
    int heads = 0;
    for (int dz = -1; dz <= 1; dz++) {
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                const int distance = abs(dx) + abs(dy) + abs(dz);
                const bool counts = distance == 1 || (distance == 2 && grid->neighborhood != 6) ||
                                    (distance == 3 && grid->neighborhood == 26);
                heads +=
                    counts && grid_get(grid, vec3(at.x + dx, at.y + dy, at.z + dz)) == CELL_HEAD;
            }
        }
    }
    return heads;
}

static uint8_t next_state(const Grid *grid, Vec3 at)
{
    const Cell cell = grid_get(grid, at);
    if (cell != CELL_CONDUCTOR)
        return cell == CELL_HEAD ? CELL_TAIL : cell == CELL_TAIL ? CELL_CONDUCTOR : CELL_EMPTY;
    const int heads = heads_around(grid, at);
    return heads == 1 || heads == 2 ? CELL_HEAD : CELL_CONDUCTOR;
}

void grid_step(Grid *grid, uint64_t generations)
{
    const uint64_t volume = vec3_volume(grid->size);
    for (; generations; generations--) {
        Grid old = grid_copy(grid);
        for (uint64_t i = 0; i < volume; i++)
            if (old.cells[i])
                grid->cells[i] = next_state(&old, grid_position(grid, i));
        grid_free(&old);
    }
}

SparseGrid sparse_from_circuit(const Circuit *circuit)
{
    SparseGrid sparse = {grid_create(circuit->size, circuit->neighborhood)};
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        grid_set(&sparse.grid, cursor.at, cursor.cell);
        ARRAY_PUSH(sparse.wire, cursor.at);
    }
    return sparse;
}

uint8_t *sparse_cell(const SparseGrid *sparse, Vec3 at)
{
    return &sparse->grid.cells[index_of(&sparse->grid, at)];
}

void sparse_step(SparseGrid *sparse)
{
    uint8_t *next = memory_zeroed(sparse->wire.count + 1, 1);
    for (size_t i = 0; i < sparse->wire.count; i++)
        next[i] = next_state(&sparse->grid, sparse->wire.items[i]);
    for (size_t i = 0; i < sparse->wire.count; i++)
        *sparse_cell(sparse, sparse->wire.items[i]) = next[i];
    free(next);
}

void sparse_free(SparseGrid *sparse)
{
    grid_free(&sparse->grid);
    ARRAY_FREE(sparse->wire);
}

Circuit *grid_to_circuit(const Grid *grid)
{
    Circuit *circuit = circuit_create(grid->size);
    circuit->neighborhood = grid->neighborhood;
    for (uint64_t i = 0; i < vec3_volume(grid->size); i++)
        if (grid->cells[i])
            circuit_set(circuit, grid_position(grid, i), grid->cells[i]);
    return circuit;
}
