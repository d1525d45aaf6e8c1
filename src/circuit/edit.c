#include "circuit/edit.h"

#include "circuit/limits.h"

#include <stdatomic.h>

// The cells of a layer of `brick` that lie in the box.
static uint64_t cells_in_box(const Brick *brick, int32_t layer, Box box)
{
    const Box whole = {brick_position(brick, layer, 0),
                       brick_position(brick, layer, BRICK_AREA - 1)};
    const Box part = box_overlap(box, whole);
    if (box_is_empty(part))
        return 0;
    const uint64_t row = (UINT64_C(1) << box_size(part).x) - 1;
    uint64_t cells = 0;
    for (int32_t y = part.low.y; y <= part.high.y; y++)
        cells |= row << brick_bit(vec3(part.low.x, y, 0));
    return cells;
}

// The box, counted in bricks.
static Box bricks_of(Box box)
{
    for (int axis = 0; axis < AXES; axis++) {
        box.low.on[axis] /= BRICK_SIDE;
        box.high.on[axis] /= BRICK_SIDE;
    }
    return box;
}

static Vec3 origin_of(Box bricks, uint64_t index)
{
    const Vec3 at = box_cell(bricks, index);
    return vec3(at.x * BRICK_SIDE, at.y * BRICK_SIDE, at.z * BRICK_SIDE);
}

// The bricks that may meet a box: those at its places, or else all that there are.
typedef struct {
    Box box, bricks;
    bool by_place;
    size_t count;
} BrickSearch;

static BrickSearch search_bricks(const Circuit *circuit, Box asked)
{
    const Box box = box_overlap(asked, box_of_size(circuit->size)), bricks = bricks_of(box);
    const uint64_t places = box_is_empty(box) ? 0 : vec3_volume(box_size(bricks));
    return (BrickSearch){box, bricks, places < circuit->bricks.count,
                         MIN(places, circuit->bricks.count)};
}

// May be NULL.
static const Brick *found_brick(const Circuit *circuit, const BrickSearch *search, size_t index)
{
    if (search->by_place)
        return circuit_find_brick(circuit, origin_of(search->bricks, index));
    return &circuit->bricks.items[index];
}

bool circuit_list_wire(const Circuit *circuit, Box box, Cells *cells, Error *error)
{
    const BrickSearch search = search_bricks(circuit, box);
    for (size_t i = 0; i < search.count; i++) {
        const Brick *brick = found_brick(circuit, &search, i);
        for (int32_t layer = 0; brick && layer < BRICK_SIDE; layer++) {
            uint64_t wire = brick_wire(brick, layer) & cells_in_box(brick, layer, search.box);
            for (; wire; wire &= wire - 1)
                if (!ARRAY_TRY_PUSH(*cells, error,
                                    brick_position(brick, layer, __builtin_ctzll(wire))))
                    return false;
        }
    }
    return true;
}

static bool cut_brick(Circuit *circuit, const Brick *brick, Box box)
{
    bool found = false;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        uint64_t cells = brick_wire(brick, layer) & cells_in_box(brick, layer, box);
        found |= cells != 0;
        for (; cells; cells &= cells - 1)
            circuit_set(circuit, brick_position(brick, layer, __builtin_ctzll(cells)), CELL_EMPTY);
    }
    return found;
}

static bool cut(Circuit *circuit, Box asked, Error *error)
{
    const BrickSearch search = search_bricks(circuit, asked);
    bool found = false;
    for (size_t i = 0; i < search.count; i++) {
        const Brick *brick = found_brick(circuit, &search, i);
        if (brick)
            found |= cut_brick(circuit, brick, search.box);
    }
    if (found)
        return true;
    Vec3 nearest;
    if (!circuit_nearest_wire(circuit, asked.low, &nearest))
        return fail_input(error, "there is no wire left to cut");
    return fail_input(error, "there is no wire to cut there; the nearest wire cell is %d,%d,%d",
                      XYZ(nearest));
}

// Whether the circuit is within the limits once the box is full.
static bool check_room(const Circuit *circuit, Box box, Error *error)
{
    uint64_t bricks = vec3_volume(box_size(bricks_of(box))), cells = vec3_volume(box_size(box));
    if ((circuit->bricks.count + bricks) * BRICK_AREA * BRICK_SIDE <= LIMIT_CELLS)
        return true;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        bool overlaps = false;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            const uint64_t inside = cells_in_box(brick, layer, box);
            overlaps |= inside != 0;
            cells += popcount(brick_voxels(circuit, brick, layer) & ~inside);
        }
        bricks += !overlaps;
    }
    return limits_check_cells(cells, error) && limits_check_bricks(bricks, error);
}

static bool lay_wire(Circuit *circuit, Box box, Error *error)
{
    if (!check_room(circuit, box, error))
        return false;
    const Box bricks = bricks_of(box);
    for (uint64_t i = 0; i < vec3_volume(box_size(bricks)); i++) {
        Brick *brick = circuit_make_brick(circuit, origin_of(bricks, i));
        if (!brick)
            break;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            const uint64_t added = cells_in_box(brick, layer, box) & ~brick_wire(brick, layer);
            circuit_set_cells(circuit, brick, layer, added, CELL_CONDUCTOR);
        }
    }
    return circuit_check(circuit, error);
}

static void begin_revision(Circuit *circuit)
{
    static _Atomic uint64_t revisions;
    circuit->revision = ++revisions;
}

bool circuit_edit(Circuit *circuit, Edit edit, Box box, Error *error)
{
    begin_revision(circuit);
    return edit == EDIT_CUT ? cut(circuit, box, error) : lay_wire(circuit, box, error);
}

void circuit_read(const Circuit *circuit, Box box, uint8_t *cells)
{
    memset(cells, CELL_EMPTY, vec3_volume(box_size(box)));
    const BrickSearch search = search_bricks(circuit, box);
    for (size_t i = 0; i < search.count; i++) {
        const Brick *brick = found_brick(circuit, &search, i);
        for (int32_t layer = 0; brick && layer < BRICK_SIDE; layer++) {
            uint64_t wire = brick_wire(brick, layer) & cells_in_box(brick, layer, box);
            for (; wire; wire &= wire - 1) {
                const int32_t bit = __builtin_ctzll(wire);
                cells[box_index(box, brick_position(brick, layer, bit))] =
                    (uint8_t)brick_cell(brick, layer, bit);
            }
        }
    }
}

bool circuit_write(Circuit *circuit, Box box, const uint8_t *cells, Error *error)
{
    begin_revision(circuit);
    Vec3 at;
    for (at.z = box.low.z; at.z <= box.high.z; at.z++)
        for (at.y = box.low.y; at.y <= box.high.y; at.y++)
            for (at.x = box.low.x; at.x <= box.high.x; at.x++, cells++)
                if (circuit_get(circuit, at) != *cells)
                    circuit_set(circuit, at, *cells);
    return circuit_check(circuit, error);
}
