#include "circuit/network.h"

#include "circuit/wiring.h"

// What a cell of the wiring is, until the junctions are numbered.
enum {
    ROLE_JUNCTION = INT32_MAX - 2,
    ROLE_UNSEEN, // plain wire that is not yet in a chain
    ROLE_IN_CHAIN,
};

typedef struct {
    Network *network;
    const NetworkOptions *options;
    Wiring wiring;
    uint32_t *roles; // by cell of the wiring: a role, and in the end the cell's node
} Builder;

// Until the end, `cells` and `ends` hold numbers of the wiring.
static bool add_chain(Builder *builder, uint32_t length, uint32_t before, uint32_t after,
                      Error *error)
{
    const Chain chain = {
        builder->network->chain_cell_count, length, {before, after}, before == ROLE_IN_CHAIN};
    builder->network->chain_cell_count += length;
    return ARRAY_TRY_PUSH(builder->network->chains, error, chain);
}

static uint32_t other_neighbor(const Wiring *wiring, uint32_t cell, uint32_t previous)
{
    const uint32_t *neighbors = wiring_neighbors(wiring, cell);
    return neighbors[0] == previous ? neighbors[1] : neighbors[0];
}

// Follows plain wire from `start` through `cell`, for at most `most` cells. Lists them after the
// cells of the chains so far, and returns how many. `*end` receives the cell after them.
static uint32_t follow(Builder *builder, uint32_t start, uint32_t cell, uint32_t most,
                       uint32_t *end)
{
    uint32_t *cells = builder->network->cells + builder->network->chain_cell_count;
    uint32_t length = 0;
    for (uint32_t previous = start; builder->roles[cell] == ROLE_UNSEEN && length < most;) {
        builder->roles[cell] = ROLE_IN_CHAIN;
        cells[length++] = cell;
        const uint32_t next = other_neighbor(&builder->wiring, cell, previous);
        previous = cell;
        cell = next;
    }
    *end = cell;
    return length;
}

static bool add_chains_from(Builder *builder, uint32_t start, uint32_t first, Error *error)
{
    const uint32_t longest = builder->options->longest;
    while (builder->roles[first] == ROLE_UNSEEN) {
        const uint32_t *cells = builder->network->cells + builder->network->chain_cell_count;
        uint32_t end;
        const uint32_t length = follow(builder, start, first, longest ? longest : UINT32_MAX, &end);
        if (length < builder->options->shortest) {
            for (uint32_t i = 0; i < length; i++)
                builder->roles[cells[i]] = ROLE_JUNCTION;
            return true;
        }
        if (!add_chain(builder, length, start, end, error))
            return false;
        if (builder->roles[end] == ROLE_JUNCTION)
            return true;
        builder->roles[end] = ROLE_JUNCTION;
        start = end;
        first = other_neighbor(&builder->wiring, end, cells[length - 1]);
    }
    return true;
}

static bool find_chains(Builder *builder, Error *error)
{
    const Wiring *wiring = &builder->wiring;
    for (uint32_t cell = 0; cell < wiring->nodes; cell++)
        for (uint32_t i = 0;
             i < wiring_degree(wiring, cell) && builder->roles[cell] == ROLE_JUNCTION; i++)
            if (!add_chains_from(builder, cell, wiring_neighbors(wiring, cell)[i], error))
                return false;

    // Plain wire that no junction leads to is a ring.
    for (uint32_t cell = 0; cell < wiring->nodes; cell++) {
        if (builder->roles[cell] != ROLE_UNSEEN)
            continue;
        uint32_t end;
        const uint32_t length =
            follow(builder, wiring_neighbors(wiring, cell)[0], cell, UINT32_MAX, &end);
        if (!add_chain(builder, length, ROLE_IN_CHAIN, ROLE_IN_CHAIN, error))
            return false;
    }
    return true;
}

// Turns the roles into node numbers.
static void number_nodes(Builder *builder)
{
    Network *network = builder->network;
    for (uint32_t cell = 0; cell < builder->wiring.nodes; cell++)
        if (builder->roles[cell] == ROLE_JUNCTION)
            builder->roles[cell] = network->junctions++;
    for (uint32_t i = 0; i < network->chains.count; i++) {
        Chain *chain = &network->chains.items[i];
        if (chain->is_loop)
            continue;
        builder->roles[network->cells[chain->first]] = network->junctions + 2 * i;
        builder->roles[network->cells[chain->first + chain->length - 1]] =
            network->junctions + 2 * i + 1;
        chain->ends[0] = builder->roles[chain->ends[0]];
        chain->ends[1] = builder->roles[chain->ends[1]];
    }
}

// A junction has no more edges before it than its cell had, so they can move down in place.
static bool connect_junctions(Builder *builder, Error *error)
{
    Network *network = builder->network;
    Wiring *wiring = &builder->wiring;
    number_nodes(builder);
    network->first_edge = memory_try(network->junctions + 1, sizeof(uint32_t), error);
    if (!network->first_edge)
        return false;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < wiring->nodes; cell++) {
        if (builder->roles[cell] >= network->junctions)
            continue;
        for (uint32_t i = 0; i < wiring_degree(wiring, cell); i++)
            wiring->edges.items[count++] = builder->roles[wiring_neighbors(wiring, cell)[i]];
        network->first_edge[builder->roles[cell] + 1] = count;
    }
    network->edges = wiring->edges.items;
    wiring->edges.items = NULL;
    return true;
}

static void locate_cells(Builder *builder)
{
    Network *network = builder->network;
    const Circuit *circuit = builder->wiring.circuit;
    Location *locations = builder->wiring.first_edge; // no longer needed, and large enough
    uint32_t cell = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); cell++) {
        locations[cell] = (Location)((cursor.brick - circuit->bricks.items) << 9 |
                                     cursor.layer << 6 | cursor.bit);
        if (builder->roles[cell] < network->junctions)
            network->cells[network->chain_cell_count + builder->roles[cell]] = locations[cell];
    }
    for (uint32_t i = 0; i < network->chain_cell_count; i++)
        network->cells[i] = locations[network->cells[i]];
}

static void pin_junctions(Builder *builder)
{
    const NetworkOptions *options = builder->options;
    const Wiring *wiring = &builder->wiring;
    for (uint32_t cell = 0; cell < wiring->nodes; cell++)
        builder->roles[cell] = wiring_degree(wiring, cell) == 2 ? ROLE_UNSEEN : ROLE_JUNCTION;

    uint32_t cell = 0;
    for (Cursor cursor = {0};
         options->pins_electrons && circuit_next_wire(wiring->circuit, &cursor); cell++)
        if (cursor.cell != CELL_CONDUCTOR)
            builder->roles[cell] = ROLE_JUNCTION;

    uint32_t *pinned = builder->network->pinned_junctions;
    for (size_t i = 0; i < options->pinned_count; i++) {
        const bool on_wire = circuit_get(wiring->circuit, options->pinned[i]) != CELL_EMPTY;
        pinned[i] = on_wire ? wiring_node(wiring, options->pinned[i]) : NO_JUNCTION;
        if (on_wire)
            builder->roles[pinned[i]] = ROLE_JUNCTION;
    }
}

static bool build(Builder *builder, Error *error)
{
    Network *network = builder->network;
    const size_t pinned_count = builder->options->pinned_count;
    builder->roles = memory_try(builder->wiring.nodes, sizeof *builder->roles, error);
    network->cells = memory_try(builder->wiring.nodes, sizeof(Location), error);
    network->pinned_junctions = memory_try(pinned_count, sizeof(uint32_t), error);
    if (!builder->roles || !network->cells || !network->pinned_junctions)
        return false;

    pin_junctions(builder);
    if (!find_chains(builder, error) || !connect_junctions(builder, error))
        return false;
    for (size_t i = 0; i < pinned_count; i++)
        if (network->pinned_junctions[i] != NO_JUNCTION)
            network->pinned_junctions[i] = builder->roles[network->pinned_junctions[i]];
    locate_cells(builder);
    return true;
}

bool network_create(Network *network, const Circuit *circuit, const NetworkOptions *options,
                    Error *error)
{
    *network = (Network){0};
    Builder builder = {network, options};
    const bool built = wiring_create(&builder.wiring, circuit, error) &&
                       wiring_connect(&builder.wiring, error) && build(&builder, error);
    wiring_free(&builder.wiring);
    free(builder.roles);
    return built;
}

void network_free(Network *network)
{
    free(network->first_edge);
    free(network->edges);
    ARRAY_FREE(network->chains);
    free(network->cells);
    free(network->pinned_junctions);
}
