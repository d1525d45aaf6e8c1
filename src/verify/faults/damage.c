#include "verify/faults/damage.h"

#include "circuit/ports.h"

// What Damage.ports knows of a cell. A test may watch the ports of a design's parts, but they are
// wire like any other.
enum {
    PORT_INNER = 1,
    PORT_SPARED,
};

static bool is_spared(const Damage *damage, Vec3 at)
{
    return map_get(&damage->ports, vec3_key(at)) == PORT_SPARED;
}

bool damage_note_ports(Damage *damage, const Ports *ports, Error *error)
{
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        const bool spares = !port_is_inner(port) || is_spared(damage, port->at);
        if (!map_try_put(&damage->ports, vec3_key(port->at), spares ? PORT_SPARED : PORT_INNER,
                         error))
            return false;
    }
    return true;
}

// `touches` counts, for each empty cell, the wire that has been seen beside it.
static bool find_shorts_around(Damage *damage, Vec3 wire, Map *touches, Error *error)
{
    const Circuit *circuit = damage->circuit;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(wire, vec3_around(i));
        if (vec3_manhattan(at, wire) > neighborhood_reach(circuit->neighborhood) ||
            !box_holds(box_of_size(circuit->size), at) || circuit_get(circuit, at) != CELL_EMPTY)
            continue;
        const uint64_t count = map_get(touches, vec3_key(at)) + 1;
        if (!map_try_put(touches, vec3_key(at), count, error))
            return false;
        if (count == 2 && !ARRAY_TRY_PUSH(damage->sites, error, at))
            return false;
    }
    return true;
}

static int compare_sites(const void *a, const void *b)
{
    return compare_numbers(vec3_key(*(const Vec3 *)a), vec3_key(*(const Vec3 *)b));
}

bool damage_find_sites(Damage *damage, Error *error)
{
    Map touches = {0};
    bool found = true;
    for (Cursor cursor = {0}; found && circuit_next_wire(damage->circuit, &cursor);) {
        if (damage->kind == DAMAGE_SHORT)
            found = find_shorts_around(damage, cursor.at, &touches, error);
        else if (!is_spared(damage, cursor.at))
            found = ARRAY_TRY_PUSH(damage->sites, error, cursor.at);
    }
    map_free(&touches);
    ARRAY_SORT(damage->sites, compare_sites);
    return found;
}

void damage_free(Damage *damage)
{
    map_free(&damage->ports);
    ARRAY_FREE(damage->sites);
}

bool damage_cells(const Damage *damage, size_t fault, Cells *cells, Error *error)
{
    const Vec3 site = damage->sites.items[fault];
    cells->count = 0;
    if (!damage->radius)
        return ARRAY_TRY_PUSH(*cells, error, site);
    if (!circuit_list_wire(damage->circuit, box_grow(box_of_cell(site), damage->radius), cells,
                           error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (!is_spared(damage, cells->items[i]))
            cells->items[kept++] = cells->items[i];
    cells->count = kept;
    return true;
}
