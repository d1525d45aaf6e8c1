#include "synth/route/space.h"

bool space_create(Space *space, Box box, Error *error)
{
    *space = (Space){box};
    const Vec3 size = box_size(box);
    if ((double)size.x * size.y * size.z > SPACE_MOST_CELLS)
        return fail_input(error,
                          "the wire would be routed in a box of %dx%dx%d, over the limit of %d "
                          "cells; put the parts closer, or narrow it with 'within'",
                          XYZ(size), SPACE_MOST_CELLS);
    space->counts = memory_try(vec3_volume(size), 1, error);
    return space->counts != NULL;
}

void space_free(Space *space)
{
    free(space->counts);
    space->counts = NULL;
}

static void change_counts(const Space *space, Vec3 at, int32_t change)
{
    const Box block = box_overlap(space->box, box_grow(box_of_cell(at), 1));
    if (box_is_empty(block))
        return;
    for (int32_t z = block.low.z; z <= block.high.z; z++) {
        for (int32_t y = block.low.y; y <= block.high.y; y++) {
            uint8_t *row = space->counts + space_index(space, vec3(block.low.x, y, z));
            for (int32_t x = 0; x <= block.high.x - block.low.x; x++)
                row[x] = (uint8_t)(row[x] + change);
        }
    }
}

void space_add_wire(Space *space, Vec3 at)
{
    change_counts(space, at, 1);
}

void space_remove_wire(Space *space, Vec3 at)
{
    change_counts(space, at, -1);
}

void space_mark_busy(Space *space, Box box)
{
    box = box_overlap(box, space->box);
    for (uint64_t i = 0; !box_is_empty(box) && i < vec3_volume(box_size(box)); i++)
        space->counts[space_index(space, box_cell(box, i))] |= SPACE_BUSY;
}

void space_add_circuit(Space *space, const Circuit *circuit, Vec3 at)
{
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);) {
        const Vec3 place = vec3_add(at, cursor.at);
        if (cursor.cell != CELL_EMPTY)
            space_add_wire(space, place);
        else if (box_holds(space->box, place))
            space->counts[space_index(space, place)] |= SPACE_SOLID;
    }
}
