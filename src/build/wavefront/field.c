#include "build/wavefront/field.h"

static size_t plane_words(const Field *field)
{
    return field_row_offset(field, NEAR_TRANSIT, field->width);
}

bool field_create(Field *field, int32_t side, Error *error)
{
    const int32_t width = LANE_PITCH * side + 1;
    *field = (Field){side, width, howmany((size_t)width, 64)};
    field->blank = memory_try(plane_words(field), sizeof(uint64_t), error);
    field->sites = memory_try((size_t)side * (size_t)side, sizeof(Site), error);
    if (!field->blank || !field->sites)
        return false;
    for (int32_t v = 0; v < width; v++)
        field->blank[field_row_offset(field, NEAR_LANE, v) + field->words - 1] = UINT64_MAX
                                                                                 << width % 64;
    return true;
}

void field_free(Field *field)
{
    for (size_t i = 0; i < field->planes.count; i++)
        free(field->planes.items[i]);
    ARRAY_FREE(field->planes);
    free(field->blank);
    free(field->sites);
    ARRAY_FREE(field->cells);
}

bool field_extend(Field *field, int32_t plane, Error *error)
{
    const size_t words = plane_words(field);
    if ((size_t)plane * words * sizeof(uint64_t) > FIELD_MOST_BYTES)
        return fail_input(error,
                          "the circuit would be over %d cells long and %d wide, which is too large",
                          plane, field->width);
    while (field->planes.count <= (size_t)plane) {
        uint64_t *copy = memory_try_copy(field->blank, words, sizeof *copy, error);
        if (!copy || !ARRAY_TRY_PUSH(field->planes, error, copy)) {
            free(copy);
            return false;
        }
    }
    return true;
}

static void mark_around(const Field *field, uint64_t *plane, Nearness kind, Spot at, bool near)
{
    for (int32_t v = MAX(at.v - 1, 0); v <= MIN(at.v + 1, field->width - 1); v++) {
        uint64_t *row = plane + field_row_offset(field, kind, v);
        for (int32_t u = MAX(at.u - 1, 0); u <= MIN(at.u + 1, field->width - 1); u++) {
            const uint64_t bit = UINT64_C(1) << u % 64;
            row[u / 64] = near ? row[u / 64] | bit : row[u / 64] & ~bit;
        }
    }
}

bool field_add_cell(Field *field, int32_t plane, Spot at, Error *error)
{
    for (int32_t near = plane - 1; near <= plane + 1; near++)
        mark_around(field, field->planes.items[near], NEAR_TRANSIT, at, true);
    if (at.u % LANE_PITCH && at.v % LANE_PITCH)
        field_site(field, at)->free_from = MAX(field_site(field, at)->free_from, plane + 2);
    field->top = MAX(field->top, plane);
    return ARRAY_TRY_PUSH(field->cells, error, vec3(plane, at.u, at.v));
}

static void mark_lane(const Field *field, Spot at, int32_t first, bool taken)
{
    for (size_t plane = (size_t)first; plane < field->planes.count; plane++)
        mark_around(field, field->planes.items[plane], NEAR_LANE, at, taken);
    mark_around(field, field->blank, NEAR_LANE, at, taken);
    field_site(field, at)->taken = taken;
}

void field_open_lane(Field *field, Spot at, int32_t first)
{
    mark_lane(field, at, MAX(first - 1, 0), true);
    field->top = MAX(field->top, first);
}

void field_close_lane(Field *field, Spot at, int32_t last)
{
    mark_lane(field, at, last + 2, false);
    field_site(field, at)->free_from = MAX(field_site(field, at)->free_from, last + 2);
}
