#include "synth/design/hull.h"

// A cell's mark is first the number of axes along which scenery lies on both sides of it.
enum {
    ENCLOSED = AXES,
    MEASURED,
    CHOSEN,
    SCENERY,
};

static uint8_t *mark_of(const Hull *hull, Vec3 at)
{
    return box_holds(hull->box, at) ? &hull->marks[box_index(hull->box, at)] : NULL;
}

static void enclose_line(uint8_t *line, size_t length, size_t stride)
{
    size_t first = 0, end = length;
    while (first < end && line[first * stride] != SCENERY)
        first++;
    while (end > first && line[(end - 1) * stride] != SCENERY)
        end--;
    for (size_t i = first; i < end; i++)
        if (line[i * stride] != SCENERY)
            line[i * stride]++;
}

static void enclose(const Hull *hull)
{
    size_t stride = 1;
    for (int32_t axis = 0; axis < AXES; axis++) {
        const size_t length = (size_t)box_size(hull->box).on[axis];
        Box face = hull->box;
        face.high.on[axis] = face.low.on[axis];
        for (uint64_t i = 0; i < box_volume(face); i++)
            enclose_line(mark_of(hull, box_cell(face, i)), length, stride);
        stride *= length;
    }
}

// Gives a compartment a new mark, and leaves its cells in `queue`, by their numbers.
static bool flood(const Hull *hull, Vec3 start, uint8_t mark, Indices *queue, Error *error)
{
    const uint8_t old = *mark_of(hull, start);
    *mark_of(hull, start) = mark;
    queue->count = 0;
    bool flooded = ARRAY_TRY_PUSH(*queue, error, (uint32_t)box_index(hull->box, start));
    for (size_t i = 0; i < queue->count && flooded; i++) {
        const Vec3 at = box_cell(hull->box, queue->items[i]);
        for (int32_t side = 0; side < AROUND && flooded; side++) {
            uint8_t *near = mark_of(hull, vec3_add(at, vec3_around(side)));
            if (!near || *near != old)
                continue;
            *near = mark;
            flooded = ARRAY_TRY_PUSH(*queue, error, (uint32_t)(near - hull->marks));
        }
    }
    return flooded;
}

static bool choose(Hull *hull, Vec3 at, Indices *queue, Error *error)
{
    if (!flood(hull, at, CHOSEN, queue, error))
        return false;
    hull->compartments++;
    for (size_t i = 0; i < queue->count; i++)
        box_include(&hull->inner, box_cell(hull->box, queue->items[i]));
    return true;
}

static bool choose_largest(Hull *hull, Indices *queue, Error *error)
{
    uint64_t largest = 0, most_cells = 0;
    for (uint64_t i = 0; i < box_volume(hull->box); i++) {
        if (hull->marks[i] != ENCLOSED)
            continue;
        if (!flood(hull, box_cell(hull->box, i), MEASURED, queue, error))
            return false;
        if (queue->count > most_cells) {
            most_cells = queue->count;
            largest = i;
        }
    }
    if (!most_cells)
        return fail_input(error, "it has no inside: no empty cell has scenery in all six "
                                 "directions; a hull needs a floor and a roof too");
    return choose(hull, box_cell(hull->box, largest), queue, error);
}

static bool choose_compartments(Hull *hull, const Path *seeds, Error *error)
{
    Indices queue = {0};
    bool chosen = true;
    for (size_t i = 0; i < seeds->count * AROUND && chosen; i++) {
        const Vec3 at = vec3_add(seeds->items[i / AROUND], vec3_around((int32_t)(i % AROUND)));
        if (mark_of(hull, at) && *mark_of(hull, at) == ENCLOSED)
            chosen = choose(hull, at, &queue, error);
    }
    chosen = chosen && (hull->compartments || choose_largest(hull, &queue, error));
    ARRAY_FREE(queue);
    return chosen;
}

bool hull_create(Hull *hull, const Circuit *circuit, Vec3 at, const Path *seeds, Error *error)
{
    *hull = (Hull){box_empty(), .inner = box_empty()};
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);)
        if (cursor.cell == CELL_EMPTY)
            box_include(&hull->box, vec3_add(at, cursor.at));
    if (box_is_empty(hull->box))
        return fail_input(error, "it has no scenery, and so no inside; draw a hull in colours that "
                                 "are not those of wire");
    if (box_volume(hull->box) > HULL_MOST_CELLS)
        return fail_input(error, "it is %dx%dx%d, over the limit of %d cells for a hull",
                          XYZ(box_size(hull->box)), HULL_MOST_CELLS);
    hull->marks = memory_try(box_volume(hull->box), 1, error);
    if (!hull->marks)
        return false;
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);)
        if (cursor.cell == CELL_EMPTY)
            *mark_of(hull, vec3_add(at, cursor.at)) = SCENERY;
    enclose(hull);
    return choose_compartments(hull, seeds, error);
}

void hull_free(Hull *hull)
{
    free(hull->marks);
    hull->marks = NULL;
}

bool hull_holds(const Hull *hull, Vec3 at)
{
    const uint8_t *mark = mark_of(hull, at);
    return mark && *mark == CHOSEN;
}
