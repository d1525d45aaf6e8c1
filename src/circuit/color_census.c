#include "circuit/color_census.h"

static int commonest_first(const void *a, const void *b)
{
    const ColorCount *first = a, *second = b;
    if (first->voxels != second->voxels)
        return first->voxels > second->voxels ? -1 : 1;
    return (first->color > second->color) - (first->color < second->color);
}

static bool count_colors(const Circuit *circuit, ColorCensus *census, Map *numbers, Error *error)
{
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);) {
        const uint64_t number = map_get(numbers, cursor.color);
        if (number) {
            census->items[number - 1].voxels++;
            continue;
        }
        if (!ARRAY_TRY_PUSH(*census, error, (ColorCount){cursor.color, 1}))
            return false;
        if (!map_try_put(numbers, cursor.color, census->count, error))
            return false;
    }
    return true;
}

bool color_census(const Circuit *circuit, ColorCensus *census, Error *error)
{
    *census = (ColorCensus){0};
    Map numbers = {0};
    const bool counted = count_colors(circuit, census, &numbers, error);
    map_free(&numbers);
    if (counted)
        ARRAY_SORT(*census, commonest_first);
    else
        ARRAY_FREE(*census);
    return counted;
}
