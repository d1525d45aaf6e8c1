#include "verify/faults/collapse.h"

#include "circuit/wiring.h"

typedef struct {
    Wiring wiring;
    bool *is_plain;
    uint32_t *leader_of; // by node: a fault plus one
} Collapse;

static void mark_plain(Collapse *collapse, const Damage *damage)
{
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(damage->circuit, &cursor); node++)
        collapse->is_plain[node] = cursor.cell == CELL_CONDUCTOR &&
                                   wiring_degree(&collapse->wiring, node) == 2 &&
                                   !map_get(&damage->ports, vec3_key(cursor.at));
}

// New wire also gives a neighbour to the cells around its box.
static bool unmark_edited(Collapse *collapse, Box box, Error *error)
{
    Cells cells = {0};
    const bool listed =
        circuit_list_wire(collapse->wiring.circuit, box_grow(box, 1), &cells, error);
    for (size_t i = 0; i < cells.count; i++)
        collapse->is_plain[wiring_node(&collapse->wiring, cells.items[i])] = false;
    ARRAY_FREE(cells);
    return listed;
}

static void claim_along(Collapse *collapse, uint32_t from, uint32_t node)
{
    while (collapse->is_plain[node] && !collapse->leader_of[node]) {
        collapse->leader_of[node] = collapse->leader_of[from];
        const uint32_t *neighbors = wiring_neighbors(&collapse->wiring, node);
        const uint32_t next = neighbors[neighbors[0] == from];
        from = node;
        node = next;
    }
}

static void choose_leaders(Collapse *collapse, const Cells *sites, uint32_t *leaders)
{
    for (uint32_t fault = 0; fault < sites->count; fault++) {
        const uint32_t node = wiring_node(&collapse->wiring, sites->items[fault]);
        if (!collapse->leader_of[node]) {
            collapse->leader_of[node] = fault + 1;
            for (size_t side = 0; side < 2 && collapse->is_plain[node]; side++)
                claim_along(collapse, node, wiring_neighbors(&collapse->wiring, node)[side]);
        }
        leaders[fault] = collapse->leader_of[node] - 1;
    }
}

static bool collapse_on(Collapse *collapse, const Damage *damage, const Box *edited,
                        size_t edit_count, Error *error)
{
    Wiring *wiring = &collapse->wiring;
    if (!wiring_create(wiring, damage->circuit, error) || !wiring_connect(wiring, error))
        return false;
    collapse->is_plain = memory_try(wiring->nodes, sizeof *collapse->is_plain, error);
    collapse->leader_of = memory_try(wiring->nodes, sizeof *collapse->leader_of, error);
    if (!collapse->is_plain || !collapse->leader_of)
        return false;
    mark_plain(collapse, damage);
    for (size_t i = 0; i < edit_count; i++)
        if (!unmark_edited(collapse, edited[i], error))
            return false;
    return true;
}

bool collapse_cuts(const Damage *damage, const Box *edited, size_t edit_count, uint32_t *leaders,
                   Error *error)
{
    Collapse collapse = {0};
    const bool ready = collapse_on(&collapse, damage, edited, edit_count, error);
    if (ready)
        choose_leaders(&collapse, &damage->sites, leaders);
    wiring_free(&collapse.wiring);
    free(collapse.is_plain);
    free(collapse.leader_of);
    return ready;
}
