// Tarjan's method. A depth-first search makes a tree of the junctions. The chain above a junction
// is a bridge if no edge leads from that junction, or from any below it, to one that is higher.
#include "circuit/bridges.h"

typedef struct {
    uint32_t parent;  // NO_JUNCTION at a root
    uint32_t way_up;  // the node through which it leads to its parent
    uint32_t depth;   // from 1; 0 until it is reached
    uint32_t highest; // the least depth that an edge from it or below it leads to
    uint32_t next_edge;
    bool has_loop; // at or below it, and above any bridge there
    bool is_cut;   // from its parent
} Visit;

typedef struct {
    const Circuit *circuit;
    const Network *network;
    const Map *uncut;
    Visit *visits;   // by junction
    uint32_t *order; // in which they were reached
    uint32_t reached;
} Search;

static Vec3 position_along(const Search *search, uint32_t node, uint32_t distance)
{
    const Network *network = search->network;
    return location_position(search->circuit,
                             network->cells[network_cell_along(network, node, distance)]);
}

static void enter(Search *search, uint32_t junction, uint32_t parent, uint32_t way_up)
{
    const uint32_t depth = parent == NO_JUNCTION ? 1 : search->visits[parent].depth + 1;
    search->visits[junction] =
        (Visit){parent, way_up, depth, depth, search->network->first_edge[junction]};
    search->order[search->reached++] = junction;
}

static void leave(const Search *search, Visit *visit)
{
    if (visit->parent == NO_JUNCTION)
        return;
    const bool is_bridge = visit->highest == visit->depth && visit->way_up != visit->parent;
    const bool frees_loop = is_bridge && visit->has_loop;
    visit->is_cut = frees_loop && search->uncut &&
                    !map_get(search->uncut, vec3_key(position_along(search, visit->way_up, 0)));
    Visit *parent = &search->visits[visit->parent];
    parent->highest = MIN(parent->highest, visit->highest);
    parent->has_loop |= visit->has_loop && !frees_loop;
}

// Returns the junction at which the search goes on.
static uint32_t follow_edge(Search *search, uint32_t junction)
{
    const Network *network = search->network;
    Visit *visit = &search->visits[junction];
    const uint32_t node = network->edges[visit->next_edge++];
    uint32_t neighbor = node, way_back = junction;
    if (node >= network->junctions) {
        const uint32_t exit = (node - network->junctions) ^ 1;
        neighbor = network->chains.items[exit / 2].ends[exit % 2];
        way_back = network->junctions + exit;
    }
    if (!search->visits[neighbor].depth) {
        enter(search, neighbor, junction, way_back);
        return neighbor;
    }
    if (node != visit->way_up) {
        visit->highest = MIN(visit->highest, search->visits[neighbor].depth);
        visit->has_loop = true;
    }
    return junction;
}

static void search_from(Search *search, uint32_t root)
{
    enter(search, root, NO_JUNCTION, NO_JUNCTION);
    for (uint32_t junction = root; junction != NO_JUNCTION;) {
        Visit *visit = &search->visits[junction];
        if (visit->next_edge < search->network->first_edge[junction + 1]) {
            junction = follow_edge(search, junction);
        } else {
            leave(search, visit);
            junction = visit->parent;
        }
    }
}

// A cut leaves one cell of its chain below it.
static void assign_partitions(const Search *search, Division *division)
{
    const Network *network = search->network;
    uint32_t *of_junctions = division->partition_of + network->chain_cell_count;
    for (uint32_t i = 0; i < search->reached; i++) {
        const Visit *visit = &search->visits[search->order[i]];
        const bool is_root = visit->parent == NO_JUNCTION;
        uint32_t *partition = &of_junctions[search->order[i]];
        *partition = is_root ? i % MOST_PARTITIONS : of_junctions[visit->parent];
        if (division->partitions == MOST_PARTITIONS || !(is_root || visit->is_cut))
            continue;
        if (visit->is_cut) {
            division->partition_of[network_cell_along(network, visit->way_up, 0)] =
                division->partitions;
            ARRAY_PUSH(division->bridges, (Bridge){{division->partitions, *partition},
                                                   {position_along(search, visit->way_up, 0),
                                                    position_along(search, visit->way_up, 1)}});
        }
        *partition = division->partitions++;
    }
    for (size_t i = 0; i < network->chains.count; i++) {
        const Chain *chain = &network->chains.items[i];
        if (chain->is_loop)
            continue;
        const bool starts_below =
            search->visits[chain->ends[0]].depth > search->visits[chain->ends[1]].depth;
        for (uint32_t cell = chain->first; cell < chain->first + chain->length; cell++)
            if (division->partition_of[cell] == NO_PARTITION)
                division->partition_of[cell] = of_junctions[chain->ends[starts_below]];
    }
}

bool division_create(Division *division, const Circuit *circuit, const Network *network,
                     const Map *uncut, Error *error)
{
    const size_t cells = (size_t)network->chain_cell_count + network->junctions;
    *division = (Division){.partition_of = memory_try(cells, sizeof(uint32_t), error)};
    Search search = {circuit, network, uncut, memory_try(network->junctions, sizeof(Visit), error),
                     memory_try(network->junctions, sizeof(uint32_t), error)};
    const bool ready = division->partition_of && search.visits && search.order;
    if (ready) {
        memset(division->partition_of, UINT8_MAX, cells * sizeof(uint32_t));
        for (uint32_t root = 0; root < network->junctions; root++)
            if (!search.visits[root].depth &&
                location_cell(circuit, network_junction(network, root)) != CELL_CONDUCTOR)
                search_from(&search, root);
        assign_partitions(&search, division);
    }
    free(search.visits);
    free(search.order);
    return ready;
}

void division_free(Division *division)
{
    free(division->partition_of);
    ARRAY_FREE(division->bridges);
}
