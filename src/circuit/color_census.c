#include "circuit/color_census.h"

static int commonest_first(const void *a, const void *b)
{
    const ColorCount *first = a, *second = b;
    if (first->voxels != second->voxels)
        return first->voxels > second->voxels ? -1 : 1;
    return (first->color > second->color) - (first->color < second->color);
}

ColorCensus color_census(const Circuit *circuit)
{
    ColorCensus census = {0};
    ARRAY_RESERVE(census, 1);
    Map numbers = {0};
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);) {
        uint64_t number = map_get(&numbers, cursor.color);
        if (!number) {
            ARRAY_PUSH(census, (ColorCount){cursor.color, 0});
            number = census.count;
            map_put(&numbers, cursor.color, number);
        }
        census.items[number - 1].voxels++;
    }
    map_free(&numbers);
    qsort(census.items, census.count, sizeof *census.items, commonest_first);
    return census;
}
