// Tarjan's method: in a depth-first search, the edge above a node is a bridge if nothing below it
// has an edge to anything above it.
#include "circuit/bridges.h"

#include "circuit/wiring.h"

#define NO_PARENT UINT32_MAX

typedef struct {
    Vec3 at;
    bool is_plain; // a conductor with two neighbours
    uint32_t parent, next_edge;
    uint32_t depth;   // from 1; 0 until it is reached
    uint32_t highest; // the least depth that an edge from it or below it leads to
    bool has_loop;    // below it, and above any bridge there
    bool starts_part;
} Visit;

typedef struct {
    Wiring wiring;
    const Map *excluded;
    Visit *visits;
    uint32_t *order; // in which the nodes were reached
    uint32_t reached;
} Search;

static void enter(Search *search, uint32_t node, uint32_t parent)
{
    Visit *visit = &search->visits[node];
    visit->parent = parent;
    visit->depth = visit->highest = parent == NO_PARENT ? 1 : search->visits[parent].depth + 1;
    search->order[search->reached++] = node;
}

static void leave(const Search *search, Visit *visit)
{
    visit->starts_part = visit->parent == NO_PARENT;
    if (visit->starts_part)
        return;
    Visit *parent = &search->visits[visit->parent];
    const bool is_bridge = visit->highest == visit->depth && visit->is_plain && parent->is_plain;
    const bool is_first_bridge = is_bridge && visit->has_loop;
    visit->starts_part = is_first_bridge && !map_get(search->excluded, vec3_key(visit->at));
    parent->highest = MIN(parent->highest, visit->highest);
    parent->has_loop |= visit->has_loop && !is_first_bridge;
}

static void search_from(Search *search, uint32_t root)
{
    enter(search, root, NO_PARENT);
    for (uint32_t node = root; node != NO_PARENT;) {
        Visit *visit = &search->visits[node];
        if (visit->next_edge == wiring_degree(&search->wiring, node)) {
            leave(search, visit);
            node = visit->parent;
            continue;
        }
        const uint32_t neighbor = wiring_neighbors(&search->wiring, node)[visit->next_edge++];
        if (!search->visits[neighbor].depth) {
            enter(search, neighbor, node);
            node = neighbor;
        } else if (neighbor != visit->parent) {
            visit->highest = MIN(visit->highest, search->visits[neighbor].depth);
            visit->has_loop = true;
        }
    }
}

// A search that starts inside a loop leaves no part that is only a dead end.
static void search_all(Search *search)
{
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(search->wiring.circuit, &cursor); node++)
        search->visits[node] = (Visit){cursor.at, cursor.cell == CELL_CONDUCTOR &&
                                                      wiring_degree(&search->wiring, node) == 2};
    for (node = 0; node < search->wiring.nodes; node++)
        if (!search->visits[node].depth && wiring_degree(&search->wiring, node) > 2)
            search_from(search, node);
    for (node = 0; node < search->wiring.nodes; node++)
        if (!search->visits[node].depth)
            search_from(search, node);
}

static bool number_parts(const Search *search, Division *division, Error *error)
{
    for (uint32_t i = 0; i < search->reached; i++) {
        const uint32_t node = search->order[i];
        const Visit *visit = &search->visits[node];
        division->part_of[node] =
            visit->starts_part ? division->parts++ : division->part_of[visit->parent];
        if (!visit->starts_part || visit->parent == NO_PARENT)
            continue;
        const Bridge bridge = {{division->part_of[node], division->part_of[visit->parent]},
                               {visit->at, search->visits[visit->parent].at}};
        if (!ARRAY_TRY_PUSH(division->bridges, error, bridge))
            return false;
    }
    return true;
}

static bool divide(Search *search, Division *division, Error *error)
{
    search->visits = memory_try(search->wiring.nodes, sizeof(Visit), error);
    search->order = memory_try(search->wiring.nodes, sizeof(uint32_t), error);
    division->part_of = memory_try(search->wiring.nodes, sizeof(uint32_t), error);
    if (!search->visits || !search->order || !division->part_of ||
        !wiring_connect(&search->wiring, error))
        return false;
    search_all(search);
    return number_parts(search, division, error);
}

bool division_create(Division *division, const Circuit *circuit, const Map *excluded, Error *error)
{
    *division = (Division){0};
    Search search = {.excluded = excluded};
    const bool divided =
        wiring_create(&search.wiring, circuit, error) && divide(&search, division, error);
    wiring_free(&search.wiring);
    free(search.visits);
    free(search.order);
    return divided;
}

void division_free(Division *division)
{
    free(division->part_of);
    ARRAY_FREE(division->bridges);
}
