#include "circuit/regions.h"

#include "circuit/edit.h"

#define UNMARKED UINT64_MAX

const char *region_module_name(const Region *region)
{
    return *region->module ? region->module : "(top)";
}

char *region_describe(const Region *region)
{
    const char *kind = *region->module ? "module " : "top module";
    if (*region->signal)
        return memory_format("%s (%s%s)", region->signal, kind, region->module);
    return memory_format("%s%s%s", *region->module ? "" : "the ", kind, region->module);
}

static bool is_wire_beside(const Circuit *circuit, Vec3 at, Vec3 other)
{
    return vec3_manhattan(at, other) <= neighborhood_reach(circuit->neighborhood) &&
           circuit_get(circuit, other) != CELL_EMPTY;
}

// `known` has each mark's region plus one, and gains the cells that the search has met.
static const Region *search(const Circuit *circuit, Map *known, Cells *queue, Error *error)
{
    for (size_t i = 0; i < queue->count; i++) {
        const Vec3 at = queue->items[i];
        for (int32_t side = 0; side < AROUND; side++) {
            // The cell itself comes first.
            const Vec3 other = vec3_add(at, vec3_around((side + AROUND_CENTER) % AROUND));
            if (!is_wire_beside(circuit, at, other))
                continue;
            const uint64_t mark = map_get(known, vec3_key(other));
            if (mark && mark != UNMARKED)
                return &circuit->debug.regions.items[mark - 1];
            if (!mark && (!map_try_put(known, vec3_key(other), UNMARKED, error) ||
                          !ARRAY_TRY_PUSH(*queue, error, other)))
                return NULL;
        }
    }
    return NULL;
}

const Region *regions_find(const Circuit *circuit, Vec3 at)
{
    const DebugInfo *debug = &circuit->debug;
    Error error;
    Map known = {0};
    Cells queue = {0};
    const Region *region = NULL;
    if (debug->marks.count && map_try_reserve(&known, debug->marks.count, &error)) {
        for (size_t i = 0; i < debug->marks.count; i++)
            map_put(&known, vec3_key(debug->marks.items[i].at), debug->marks.items[i].region + 1);
        ARRAY_PUSH(queue, at);
        region = search(circuit, &known, &queue, &error);
    }
    map_free(&known);
    ARRAY_FREE(queue);
    return region;
}

// A breadth-first search from all the marks. The queue has room for every node.
static void spread(RegionMap *map, Indices *queue)
{
    const Wiring *wiring = &map->wiring;
    const DebugInfo *debug = &wiring->circuit->debug;
    for (size_t i = 0; i < debug->marks.count; i++) {
        const RegionMark *mark = &debug->marks.items[i];
        if (circuit_get(wiring->circuit, mark->at) == CELL_EMPTY)
            continue;
        const uint32_t node = wiring_node(wiring, mark->at);
        if (!map->of_node[node])
            ARRAY_PUSH(*queue, node);
        map->of_node[node] = mark->region + 1;
    }
    for (size_t i = 0; i < queue->count; i++) {
        const uint32_t node = queue->items[i], *neighbors = wiring_neighbors(wiring, node);
        for (uint32_t k = 0; k < wiring_degree(wiring, node); k++) {
            if (!map->of_node[neighbors[k]]) {
                map->of_node[neighbors[k]] = map->of_node[node];
                ARRAY_PUSH(*queue, neighbors[k]);
            }
        }
    }
}

bool region_map_create(RegionMap *map, const Circuit *circuit, Error *error)
{
    *map = (RegionMap){0};
    if (!wiring_create(&map->wiring, circuit, error) || !wiring_connect(&map->wiring, error))
        return false;
    Indices queue = {0};
    map->of_node = memory_try(map->wiring.nodes, sizeof *map->of_node, error);
    const bool has_room = map->of_node && ARRAY_TRY_RESERVE(queue, map->wiring.nodes, error);
    if (has_room)
        spread(map, &queue);
    ARRAY_FREE(queue);
    return has_room;
}

void region_map_free(RegionMap *map)
{
    wiring_free(&map->wiring);
    free(map->of_node);
}

const Region *region_map_at(const RegionMap *map, Vec3 at)
{
    const Circuit *circuit = map->wiring.circuit;
    for (int32_t side = 0; side < AROUND; side++) {
        const Vec3 other = vec3_add(at, vec3_around((side + AROUND_CENTER) % AROUND));
        if (!is_wire_beside(circuit, at, other))
            continue;
        const uint32_t number = map->of_node[wiring_node(&map->wiring, other)];
        return number ? &circuit->debug.regions.items[number - 1] : NULL;
    }
    return NULL;
}
