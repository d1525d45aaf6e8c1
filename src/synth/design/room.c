#include "synth/design/room.h"

enum {
    LARGEST_HOLLOW_PART = 1 << 22 // cells in the box of one that is no casing
};

static bool may_be_hollow(const Room *room, const Component *component)
{
    const Circuit *circuit = component->circuit;
    if (!component->is_fixed || component->kind != COMPONENT_PART)
        return false;
    return room->hull || (room->is_confined && vec3_volume(circuit->size) <= LARGEST_HOLLOW_PART) ||
           (circuit_census(circuit).scenery && !circuit->debug.panel.displays.count);
}

static Box table_box(const Room *room)
{
    return (Box){vec3_subtract(room->mapped.low, vec3(1, 1, 1)), room->mapped.high};
}

static void block(const Room *room, Box box)
{
    box = box_overlap(box, room->mapped);
    for (uint64_t i = 0; i < box_volume(box); i++)
        room->sums[box_index(table_box(room), box_cell(box, i))] = 1;
}

static void block_outside(const Room *room)
{
    const Box box = room->mapped;
    for (int32_t z = box.low.z; z <= box.high.z; z++)
        for (int32_t y = box.low.y; y <= box.high.y; y++)
            for (int32_t x = box.low.x; x <= box.high.x; x++)
                room->sums[box_index(table_box(room), vec3(x, y, z))] =
                    !hull_holds(room->hull, vec3(x, y, z));
}

static void add_up(const Room *room)
{
    const Vec3 size = box_size(table_box(room));
    const size_t cells = vec3_volume(size);
    size_t stride = 1;
    for (int32_t axis = 0; axis < AXES; axis++) {
        const size_t run = stride * (size_t)size.on[axis];
        for (size_t start = 0; start < cells; start += run)
            for (size_t i = start + stride; i < start + run; i++)
                room->sums[i] += room->sums[i - stride];
        stride = run;
    }
}

bool room_map(Room *room, const Schematic *schematic, Error *error)
{
    const Component *components = schematic->components.items;
    const size_t count = schematic->components.count;
    room->is_hollow = memory_zeroed(count + 1, sizeof *room->is_hollow);
    Box hollow = box_empty();
    for (size_t i = 0; i < count; i++) {
        room->is_hollow[i] = may_be_hollow(room, &components[i]);
        if (room->is_hollow[i])
            hollow = box_union(hollow, box_grow(component_box(&components[i]), 1));
    }
    room->mapped = room->hull ? room->bounds : box_overlap(hollow, room->bounds);
    if (box_is_empty(room->mapped))
        return true;
    if (box_volume(room->mapped) > HULL_MOST_CELLS) {
        memset(room->is_hollow, 0, count * sizeof *room->is_hollow);
        return true;
    }
    room->sums = memory_try(box_volume(table_box(room)), sizeof *room->sums, error);
    if (!room->sums)
        return false;
    if (room->hull)
        block_outside(room);
    for (size_t i = 0; i < count; i++)
        for (Cursor cursor = {0};
             room->is_hollow[i] && circuit_next_voxel(components[i].circuit, &cursor);)
            block(room, box_grow(box_of_cell(vec3_add(components[i].at, cursor.at)),
                                 cursor.cell != CELL_EMPTY));
    add_up(room);
    return true;
}

void room_free(Room *room)
{
    free(room->is_hollow);
    free(room->sums);
}

static uint32_t count_blocked(const Room *room, Box box)
{
    box = box_overlap(box, room->mapped);
    if (!room->sums || box_is_empty(box))
        return 0;
    const Vec3 size = box_size(box), table = box_size(table_box(room));
    const size_t x = (size_t)size.x, y = (size_t)size.y * (size_t)table.x;
    const size_t z = (size_t)size.z * (size_t)table.x * (size_t)table.y;
    const uint32_t *top = room->sums + box_index(table_box(room), box.high), *bottom = top - z;
    return *top - *(top - x) - *(top - y) + *(top - x - y) -
           (*bottom - *(bottom - x) - *(bottom - y) + *(bottom - x - y));
}

bool room_is_free(const Room *room, Box box)
{
    return box_holds(room->bounds, box.low) && box_holds(room->bounds, box.high) &&
           !count_blocked(room, box);
}

uint64_t room_free_cells(const Room *room)
{
    return box_volume(room->bounds) - count_blocked(room, room->bounds);
}
