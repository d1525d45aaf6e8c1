#include "verify/faults/fault_list.h"

#include "circuit/ports.h"

// What FaultList.ports knows of a cell. A test may watch the ports of a design's parts, but they
// are wire like any other.
enum {
    PORT_INNER = 1,
    PORT_SPARED,
};

static bool is_spared(const FaultList *fault_list, Vec3 at)
{
    return map_get(&fault_list->ports, vec3_key(at)) == PORT_SPARED;
}

bool fault_list_note_ports(FaultList *fault_list, const Ports *ports, Error *error)
{
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        const bool spares = !port_is_inner(port) || is_spared(fault_list, port->at);
        if (!map_try_put(&fault_list->ports, vec3_key(port->at), spares ? PORT_SPARED : PORT_INNER,
                         error))
            return false;
    }
    return true;
}

// `touches` counts, for each empty cell, the wire that has been seen beside it.
static bool find_shorts_around(FaultList *fault_list, Vec3 wire, Map *touches, Error *error)
{
    const Circuit *circuit = fault_list->circuit;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(wire, vec3_around(i));
        if (vec3_manhattan(at, wire) > neighborhood_reach(circuit->neighborhood) ||
            !box_holds(box_of_size(circuit->size), at) || circuit_get(circuit, at) != CELL_EMPTY)
            continue;
        const uint64_t count = map_get(touches, vec3_key(at)) + 1;
        if (!map_try_put(touches, vec3_key(at), count, error))
            return false;
        if (count == 2 && !ARRAY_TRY_PUSH(fault_list->sites, error, at))
            return false;
    }
    return true;
}

static int compare_sites(const void *a, const void *b)
{
    return compare_numbers(vec3_key(*(const Vec3 *)a), vec3_key(*(const Vec3 *)b));
}

bool fault_list_find_sites(FaultList *fault_list, Error *error)
{
    Map touches = {0};
    bool found = true;
    for (Cursor cursor = {0}; found && circuit_next_wire(fault_list->circuit, &cursor);) {
        if (fault_list->kind == FAULT_SHORT)
            found = find_shorts_around(fault_list, cursor.at, &touches, error);
        else if (!is_spared(fault_list, cursor.at))
            found = ARRAY_TRY_PUSH(fault_list->sites, error, cursor.at);
    }
    map_free(&touches);
    ARRAY_SORT(fault_list->sites, compare_sites);
    return found;
}

void fault_list_free(FaultList *fault_list)
{
    map_free(&fault_list->ports);
    ARRAY_FREE(fault_list->sites);
}

bool fault_list_cells(const FaultList *fault_list, size_t fault, Cells *cells, Error *error)
{
    const Vec3 site = fault_list->sites.items[fault];
    cells->count = 0;
    if (!fault_list->radius)
        return ARRAY_TRY_PUSH(*cells, error, site);
    if (!circuit_list_wire(fault_list->circuit, box_grow(box_of_cell(site), fault_list->radius),
                           cells, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (!is_spared(fault_list, cells->items[i]))
            cells->items[kept++] = cells->items[i];
    cells->count = kept;
    return true;
}
