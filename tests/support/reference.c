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

static bool is_neighbor(Vec3 offset, Neighborhood neighborhood)
{
    const int distance = abs(offset.x) + abs(offset.y) + abs(offset.z);
    return distance == 1 || (distance == 2 && neighborhood != 6) ||
           (distance == 3 && neighborhood == 26);
}

// Adds a head to the count of each of its neighbours in the grid.
static void count_head(const Grid *grid, Vec3 head, uint8_t *heads_around)
{
    const Vec3 size = grid->size;
    for (int32_t z = MAX(head.z - 1, 0); z < MIN(head.z + 2, size.z); z++)
        for (int32_t y = MAX(head.y - 1, 0); y < MIN(head.y + 2, size.y); y++)
            for (int32_t x = MAX(head.x - 1, 0); x < MIN(head.x + 2, size.x); x++)
                heads_around[index_of(grid, vec3(x, y, z))] +=
                    is_neighbor(vec3(x - head.x, y - head.y, z - head.z), grid->neighborhood);
}

static uint8_t next_state(uint8_t cell, uint8_t heads_around)
{
    if (cell != CELL_CONDUCTOR)
        return cell == CELL_HEAD ? CELL_TAIL : cell == CELL_TAIL ? CELL_CONDUCTOR : CELL_EMPTY;
    return heads_around == 1 || heads_around == 2 ? CELL_HEAD : CELL_CONDUCTOR;
}

void grid_step(Grid *grid, uint64_t generations)
{
    const uint64_t volume = vec3_volume(grid->size);
    uint8_t *const cells = grid->cells, *const end = cells + volume;
    uint8_t *heads_around = memory_zeroed(volume, 1);
    for (; generations; generations--) {
        for (uint8_t *at = cells; (at = memchr(at, CELL_HEAD, (size_t)(end - at))); at++)
            count_head(grid, grid_position(grid, (uint64_t)(at - cells)), heads_around);
        for (uint64_t i = 0; i < volume; i++) {
            cells[i] = next_state(cells[i], heads_around[i]);
            heads_around[i] = 0;
        }
    }
    free(heads_around);
}

SparseGrid sparse_from_circuit(const Circuit *circuit)
{
    SparseGrid sparse = {grid_create(circuit->size, circuit->neighborhood),
                         memory_zeroed(vec3_volume(circuit->size), 1)};
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        grid_set(&sparse.grid, cursor.at, cursor.cell);
        ARRAY_PUSH(sparse.wire, (uint64_t)index_of(&sparse.grid, cursor.at));
    }
    return sparse;
}

uint8_t *sparse_cell(const SparseGrid *sparse, Vec3 at)
{
    return &sparse->grid.cells[index_of(&sparse->grid, at)];
}

// The counts of empty cells are never read, and so need no clearing.
void sparse_step(SparseGrid *sparse)
{
    const Grid *grid = &sparse->grid;
    const uint64_t *const wire = sparse->wire.items, count = sparse->wire.count;
    uint8_t *const cells = grid->cells, *const heads_around = sparse->heads_around;
    for (size_t i = 0; i < count; i++)
        if (cells[wire[i]] == CELL_HEAD)
            count_head(grid, grid_position(grid, wire[i]), heads_around);
    for (size_t i = 0; i < count; i++) {
        cells[wire[i]] = next_state(cells[wire[i]], heads_around[wire[i]]);
        heads_around[wire[i]] = 0;
    }
}

void sparse_free(SparseGrid *sparse)
{
    grid_free(&sparse->grid);
    free(sparse->heads_around);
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
