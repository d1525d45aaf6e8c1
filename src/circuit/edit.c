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
    return vec3_scale(box_cell(bricks, index), BRICK_SIDE);
}

BoxWalk box_walk(const Circuit *circuit, Box box)
{
    box = box_overlap(box, box_of_size(circuit->size));
    return (BoxWalk){.circuit = circuit, box, box_is_empty(box) ? box : bricks_of(box)};
}

// It tries the box's places, or else all the bricks that there are.
static bool enter_next_brick(BoxWalk *walk)
{
    const Circuit *circuit = walk->circuit;
    const uint64_t places = box_volume(walk->places);
    while (walk->bricks_tried < MIN(places, circuit->bricks.count)) {
        const size_t index = walk->bricks_tried++;
        const Brick *brick = places < circuit->bricks.count
                                 ? circuit_find_brick(circuit, origin_of(walk->places, index))
                                 : &circuit->bricks.items[index];
        if (!brick)
            continue;
        walk->layer = MAX(walk->box.low.z - brick->origin.z, 0);
        walk->last_layer = MIN(walk->box.high.z - brick->origin.z, BRICK_SIDE - 1);
        walk->cells =
            walk->layer <= walk->last_layer ? cells_in_box(brick, walk->layer, walk->box) : 0;
        walk->brick = circuit->bricks.items + (brick - circuit->bricks.items);
        if (walk->cells)
            return true;
    }
    return false;
}

bool box_walk_next(BoxWalk *walk)
{
    return ++walk->layer <= walk->last_layer || enter_next_brick(walk);
}

static uint64_t wire_in_box(const BoxWalk *walk)
{
    return brick_wire(walk->brick, walk->layer) & walk->cells;
}

bool circuit_list_wire(const Circuit *circuit, Box box, Cells *cells, Error *error)
{
    for (BoxWalk walk = box_walk(circuit, box); box_walk_next(&walk);)
        for (uint64_t wire = wire_in_box(&walk); wire; wire &= wire - 1)
            if (!ARRAY_TRY_PUSH(*cells, error,
                                brick_position(walk.brick, walk.layer, __builtin_ctzll(wire))))
                return false;
    return true;
}

static bool cut(Circuit *circuit, Box asked, Error *error)
{
    bool found = false;
    for (BoxWalk walk = box_walk(circuit, asked); box_walk_next(&walk);) {
        found |= wire_in_box(&walk) != 0;
        circuit_set_cells(circuit, walk.brick, walk.layer, wire_in_box(&walk), CELL_EMPTY);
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
    uint64_t bricks = box_volume(bricks_of(box)), cells = box_volume(box);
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
    for (uint64_t i = 0; i < box_volume(bricks); i++) {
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
    memset(cells, CELL_EMPTY, box_volume(box));
    for (BoxWalk walk = box_walk(circuit, box); box_walk_next(&walk);) {
        for (uint64_t wire = wire_in_box(&walk); wire; wire &= wire - 1) {
            const int32_t bit = __builtin_ctzll(wire);
            cells[box_index(box, brick_position(walk.brick, walk.layer, bit))] =
                (uint8_t)brick_cell(walk.brick, walk.layer, bit);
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
