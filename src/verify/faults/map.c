#include "verify/faults/map.h"

#define MAP_SCENERY UINT32_C(0x12b0b8c4)
// Most shorts only thicken a wire. They lie all around it, and would hide it.
#define MAP_MISSED_SHORT (MAP_MISSED & UINT32_C(0x48ffffff))

static bool draw(Circuit *map, const Coverage *coverage, Error *error)
{
    const Damage *damage = &coverage->damage;
    const bool shorts = damage->kind == DAMAGE_SHORT;
    map->scheme = scheme_from(&(NamedScheme){
        .of = {[CELL_CONDUCTOR] = MAP_CAUGHT, [CELL_HEAD] = MAP_MISSED, [CELL_TAIL] = MAP_OTHER}});
    if (shorts && !color_list_add(&map->scheme.of[CELL_EMPTY], MAP_MISSED_SHORT, error))
        return false;
    for (Cursor cursor = {0}; circuit_next_voxel(damage->circuit, &cursor);)
        circuit_set_color(map, cursor.at, cursor.cell == CELL_EMPTY ? MAP_SCENERY : MAP_OTHER);
    const Color missed = shorts ? MAP_MISSED_SHORT : MAP_MISSED;
    for (size_t i = 0; i < damage->sites.count; i++)
        circuit_set_color(map, damage->sites.items[i], coverage->caught[i] ? MAP_CAUGHT : missed);
    for (size_t i = 0; i < damage->circuit->ports.count; i++)
        if (!circuit_append_port(map, damage->circuit->ports.items[i], error))
            return false;
    return circuit_check(map, error);
}

Circuit *map_of_coverage(const Coverage *coverage, Error *error)
{
    Circuit *map = circuit_create(coverage->damage.circuit->size);
    if (draw(map, coverage, error))
        return map;
    circuit_destroy(map);
    return NULL;
}
