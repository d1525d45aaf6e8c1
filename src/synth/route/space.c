#include "synth/route/space.h"

#include "circuit/edit.h"

enum {
    PAGE_CELLS = SPACE_PAGE_SIDE * SPACE_PAGE_SIDE * SPACE_PAGE_SIDE,
    LEAST_LARGE_BRICKS = 256,
};

bool space_create(Space *space, Box box, Error *error)
{
    *space = (Space){box, .outside.around[WIRE_FIXED] = SPACE_SOLID};
    for (int32_t axis = 0; axis < AXES; axis++)
        space->size_in_pages.on[axis] = howmany(box_size(box).on[axis], SPACE_PAGE_SIDE);
    if (vec3_volume(space->size_in_pages) > SPACE_MOST_PAGES)
        return fail_input(error,
                          "the wire would be routed in a box of %dx%dx%d, over the limit of 2^36 "
                          "cells; put the parts closer, or narrow it with 'within'",
                          XYZ(box_size(box)));
    space->pages = memory_try(vec3_volume(space->size_in_pages), sizeof(SpaceCell *), error);
    return space->pages != NULL;
}

void space_free(Space *space)
{
    for (size_t i = 0; i < space->made.count; i++)
        free(space->pages[space->made.items[i]]);
    free(space->pages);
    ARRAY_FREE(space->made);
    ARRAY_FREE(space->large);
}

static void draw_voxel(SpaceCell *page, Box box, Vec3 at, bool is_wire)
{
    const Box block = box_overlap(box, box_grow(box_of_cell(at), is_wire));
    for (uint64_t i = 0; i < box_volume(block); i++) {
        uint8_t *fixed = &page[box_index(box, box_cell(block, i))].around[WIRE_FIXED];
        *fixed = is_wire ? *fixed + 1 : *fixed | SPACE_SOLID;
    }
}

// A bank with other wire in its box is no longer known as one.
static void draw_banks(SpaceCell *page, Box box, const DebugInfo *debug)
{
    for (size_t i = 0; i < debug->banks.count; i++) {
        const Box block = box_overlap(box, bank_box(&debug->banks.items[i]));
        for (uint64_t k = 0; k < box_volume(block); k++)
            draw_voxel(page, box, box_cell(block, k), false);
    }
}

// `box` is that of the page.
static void draw_circuit(SpaceCell *page, Box box, const PlacedCircuit *placed)
{
    const Circuit *circuit = placed->circuit;
    box = box_move(box, vec3_scale(placed->at, -1));
    draw_banks(page, box, &circuit->debug);
    for (BoxWalk walk = box_walk(circuit, box_grow(box, 1)); box_walk_next(&walk);) {
        for (uint64_t bits = brick_voxels(circuit, walk.brick, walk.layer) & walk.cells; bits;
             bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            draw_voxel(page, box, brick_position(walk.brick, walk.layer, bit),
                       brick_cell(walk.brick, walk.layer, bit) != CELL_EMPTY);
        }
    }
}

static Box page_box(const Space *space, size_t number)
{
    const Vec3 offset =
        vec3_scale(box_cell(box_of_size(space->size_in_pages), number), SPACE_PAGE_SIDE);
    return box_move(box_of_size(vec3(SPACE_PAGE_SIDE, SPACE_PAGE_SIDE, SPACE_PAGE_SIDE)),
                    vec3_add(space->box.low, offset));
}

SpaceCell *space_make_page(Space *space, Vec3 offset)
{
    const size_t number = space_page_number(space, offset);
    SpaceCell *page = memory_try(PAGE_CELLS, sizeof *page, &(Error){0});
    if (!page || !ARRAY_TRY_PUSH(space->made, &(Error){0}, (uint32_t)number)) {
        free(page);
        space->is_exhausted = true;
        return NULL;
    }
    const Box box = page_box(space, number);
    for (uint64_t i = 0; i < PAGE_CELLS && space->is_open; i++)
        if (!space->is_open(space->context, box_cell(box, i)))
            page[i].around[WIRE_FIXED] = SPACE_SOLID;
    for (size_t i = 0; i < space->large.count; i++)
        draw_circuit(page, box, &space->large.items[i]);
    return space->pages[number] = page;
}

void space_add_circuit(Space *space, const Circuit *circuit, Vec3 at)
{
    if (circuit->bricks.count >= LEAST_LARGE_BRICKS || circuit->debug.banks.count) {
        ARRAY_PUSH(space->large, (PlacedCircuit){circuit, at});
        for (size_t i = 0; i < space->made.count; i++)
            draw_circuit(space->pages[space->made.items[i]], page_box(space, space->made.items[i]),
                         ARRAY_LAST(space->large));
        return;
    }
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);) {
        if (cursor.cell == CELL_EMPTY)
            space_cell(space, vec3_add(at, cursor.at))->around[WIRE_FIXED] |= SPACE_SOLID;
        else
            space_add_wire(space, WIRE_FIXED, vec3_add(at, cursor.at));
    }
}

static bool is_deep_in_page(const Space *space, Vec3 at)
{
    for (int32_t axis = 0; axis < AXES; axis++) {
        const int32_t offset = at.on[axis] - space->box.low.on[axis];
        if (offset < 0 || at.on[axis] >= space->box.high.on[axis] ||
            (offset + 1) % SPACE_PAGE_SIDE < 2)
            return false;
    }
    return true;
}

static void change_counts(Space *space, WireKind kind, Vec3 at, int32_t change)
{
    if (is_deep_in_page(space, at)) {
        SpaceCell *middle = space_cell(space, at);
        for (int32_t row = 0; row < 9 && middle != &space->outside; row++) {
            SpaceCell *cell =
                middle + ((row / 3 - 1) * SPACE_PAGE_SIDE + row % 3 - 1) * SPACE_PAGE_SIDE;
            for (int32_t x = -1; x <= 1; x++)
                cell[x].around[kind] = (uint8_t)(cell[x].around[kind] + change);
        }
        return;
    }
    for (int32_t z = at.z - 1; z <= at.z + 1; z++) {
        for (int32_t y = at.y - 1; y <= at.y + 1; y++) {
            for (int32_t x = at.x - 1; x <= at.x + 1; x++) {
                SpaceCell *cell = space_cell(space, vec3(x, y, z));
                if (cell != &space->outside)
                    cell->around[kind] = (uint8_t)(cell->around[kind] + change);
            }
        }
    }
}

void space_add_wire(Space *space, WireKind kind, Vec3 at)
{
    change_counts(space, kind, at, 1);
}

void space_remove_wire(Space *space, WireKind kind, Vec3 at)
{
    change_counts(space, kind, at, -1);
}

void space_mark_busy(Space *space, Box box)
{
    box = box_overlap(box, space->box);
    for (uint64_t i = 0; i < box_volume(box); i++)
        space_cell(space, box_cell(box, i))->around[WIRE_FIXED] |= SPACE_BUSY;
}
