#include "verify/faults/map.h"

#define MAP_SCENERY UINT32_C(0x12b0b8c4)
// Most shorts only thicken a wire. They lie all around it, and would hide it.
#define MAP_FAINT UINT32_C(0x48ffffff)

static bool draw(Circuit *map, const Coverage *coverage, Error *error)
{
    const FaultList *fault_list = &coverage->fault_list;
    const bool shorts = fault_list->kind == FAULT_SHORT;
    map->scheme = scheme_from(&(NamedScheme){
        .of = {[CELL_CONDUCTOR] = MAP_CALM, [CELL_HEAD] = MAP_FLAGGED, [CELL_TAIL] = MAP_OTHER}});
    const Color caught = coverage->seeks_fatal ? MAP_FLAGGED : MAP_CALM;
    const Color missed =
        (coverage->seeks_fatal ? MAP_CALM : MAP_FLAGGED) & (shorts ? MAP_FAINT : UINT32_MAX);
    if (shorts && !color_list_add(&map->scheme.of[CELL_EMPTY], missed, error))
        return false;
    for (Cursor cursor = {0}; circuit_next_voxel(fault_list->circuit, &cursor);)
        circuit_set_color(map, cursor.at, cursor.cell == CELL_EMPTY ? MAP_SCENERY : MAP_OTHER);
    for (size_t i = 0; i < fault_list->sites.count; i++)
        circuit_set_color(map, fault_list->sites.items[i], coverage->caught[i] ? caught : missed);
    for (size_t i = 0; i < fault_list->circuit->ports.count; i++)
        if (!circuit_append_port(map, fault_list->circuit->ports.items[i], error))
            return false;
    return circuit_check(map, error);
}

Circuit *map_of_coverage(const Coverage *coverage, Error *error)
{
    Circuit *map = circuit_create(coverage->fault_list.circuit->size);
    if (draw(map, coverage, error))
        return map;
    circuit_destroy(map);
    return NULL;
}
