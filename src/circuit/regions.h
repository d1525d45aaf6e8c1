// Which signal and module a cell belongs to, found by a search along the wire to the nearest mark.
#pragma once

#include "circuit/wiring.h"

// For one cell. NULL if the search finds no mark, or no memory.
const Region *regions_find(const Circuit *circuit, Vec3 at);
// Words such as "cpu.alu.sum[3] (module cpu.alu)", to be freed.
char *region_describe(const Region *region) NEVER_NULL;
// Its module's path, or a word for the top.
const char *region_module_name(const Region *region);

// For all cells at once.
typedef struct {
    Wiring wiring;
    uint32_t *of_node; // its region plus one, or 0
} RegionMap;

// Free `map` whatever the result.
bool region_map_create(RegionMap *map, const Circuit *circuit, Error *error);
void region_map_free(RegionMap *map);
// An empty cell takes the region of some wire beside it. May be NULL.
const Region *region_map_at(const RegionMap *map, Vec3 at);
