#include "engines/graph/network.h"

#include "circuit/wiring.h"

enum {
    // An electron in a line costs about as much as stepping it through this many cells.
    SHORTEST_LINE = 5,
    BYTES_A_CELL = 32, // while the network is built, beside the edges
};

// What a cell of the wiring is, until the junctions are numbered.
enum {
    ROLE_JUNCTION = INT32_MAX - 2,
    ROLE_UNSEEN, // plain wire that is not yet in a chain
    ROLE_IN_LINE,
};

typedef struct {
    Network *network;
    Wiring wiring;
    uint32_t *roles; // by cell of the wiring: a role, and in the end the cell's node
} Builder;

// Until the end, `cells` and `ends` hold numbers of the wiring.
static bool add_line(Builder *builder, uint32_t length, uint32_t before, uint32_t after,
                     Error *error)
{
    const Line line = {
        builder->network->line_cell_count, length, {before, after}, before == ROLE_IN_LINE};
    builder->network->line_cell_count += length;
    return ARRAY_TRY_PUSH(builder->network->lines, error, line);
}

static uint32_t other_neighbor(const Wiring *wiring, uint32_t cell, uint32_t previous)
{
    const uint32_t *neighbors = wiring_neighbors(wiring, cell);
    return neighbors[0] == previous ? neighbors[1] : neighbors[0];
}

// Follows plain wire from `start` through `cell`, for at most `most` cells. Lists them after the
// cells of the lines so far, and returns how many. `*end` receives the cell after them.
static uint32_t follow(Builder *builder, uint32_t start, uint32_t cell, uint32_t most,
                       uint32_t *end)
{
    uint32_t *chain = builder->network->cells + builder->network->line_cell_count;
    uint32_t length = 0;
    for (uint32_t previous = start; builder->roles[cell] == ROLE_UNSEEN && length < most;) {
        builder->roles[cell] = ROLE_IN_LINE;
        chain[length++] = cell;
        const uint32_t next = other_neighbor(&builder->wiring, cell, previous);
        previous = cell;
        cell = next;
    }
    *end = cell;
    return length;
}

static bool add_chain(Builder *builder, uint32_t start, uint32_t first, Error *error)
{
    while (builder->roles[first] == ROLE_UNSEEN) {
        const uint32_t *chain = builder->network->cells + builder->network->line_cell_count;
        uint32_t end;
        const uint32_t length = follow(builder, start, first, LONGEST_LINE, &end);
        if (length < SHORTEST_LINE) {
            for (uint32_t i = 0; i < length; i++)
                builder->roles[chain[i]] = ROLE_JUNCTION;
            return true;
        }
        if (!add_line(builder, length, start, end, error))
            return false;
        if (builder->roles[end] == ROLE_JUNCTION)
            return true;
        builder->roles[end] = ROLE_JUNCTION;
        start = end;
        first = other_neighbor(&builder->wiring, end, chain[length - 1]);
    }
    return true;
}

static bool find_lines(Builder *builder, Error *error)
{
    const Wiring *wiring = &builder->wiring;
    for (uint32_t cell = 0; cell < wiring->nodes; cell++)
        for (uint32_t i = 0;
             i < wiring_degree(wiring, cell) && builder->roles[cell] == ROLE_JUNCTION; i++)
            if (!add_chain(builder, cell, wiring_neighbors(wiring, cell)[i], error))
                return false;

    // Plain wire that no junction leads to is a ring.
    for (uint32_t cell = 0; cell < wiring->nodes; cell++) {
        if (builder->roles[cell] != ROLE_UNSEEN)
            continue;
        uint32_t end;
        const uint32_t length =
            follow(builder, wiring_neighbors(wiring, cell)[0], cell, UINT32_MAX, &end);
        if (!add_line(builder, length, ROLE_IN_LINE, ROLE_IN_LINE, error))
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
    for (uint32_t i = 0; i < network->lines.count; i++) {
        Line *line = &network->lines.items[i];
        if (line->is_loop)
            continue;
        builder->roles[network->cells[line->first]] = network->junctions + 2 * i;
        builder->roles[network->cells[line->first + line->length - 1]] =
            network->junctions + 2 * i + 1;
        line->ends[0] = builder->roles[line->ends[0]];
        line->ends[1] = builder->roles[line->ends[1]];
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
            network->cells[network->line_cell_count + builder->roles[cell]] = locations[cell];
    }
    for (uint32_t i = 0; i < network->line_cell_count; i++)
        network->cells[i] = locations[network->cells[i]];
}

static bool build(Builder *builder, const Engine *engine, Error *error)
{
    Network *network = builder->network;
    Wiring *wiring = &builder->wiring;
    const EngineOptions *options = &engine->options;
    if (!wiring_create(wiring, engine->circuit, error))
        return false;
    const uint64_t bytes = (uint64_t)wiring->nodes * BYTES_A_CELL;
    if (!engine_require_memory(engine, bytes, error) || !wiring_connect(wiring, error) ||
        !engine_require_memory(engine, bytes + wiring->edges.count * sizeof(uint32_t), error))
        return false;
    builder->roles = memory_try(wiring->nodes, sizeof *builder->roles, error);
    network->cells = memory_try(wiring->nodes, sizeof(Location), error);
    network->probe_junctions = memory_try(options->probe_count, sizeof(uint32_t), error);
    if (!builder->roles || !network->cells || !network->probe_junctions)
        return false;

    for (uint32_t cell = 0; cell < wiring->nodes; cell++)
        builder->roles[cell] = wiring_degree(wiring, cell) == 2 ? ROLE_UNSEEN : ROLE_JUNCTION;
    uint32_t *probes = network->probe_junctions;
    for (size_t i = 0; i < options->probe_count; i++) {
        const bool on_wire = circuit_get(engine->circuit, options->probes[i]) != CELL_EMPTY;
        probes[i] = on_wire ? wiring_node(wiring, options->probes[i]) : UINT32_MAX;
        if (on_wire)
            builder->roles[probes[i]] = ROLE_JUNCTION;
    }
    if (!find_lines(builder, error) || !connect_junctions(builder, error))
        return false;
    for (size_t i = 0; i < options->probe_count; i++)
        if (probes[i] != UINT32_MAX)
            probes[i] = builder->roles[probes[i]];
    locate_cells(builder);
    return true;
}

bool network_build(Network *network, const Engine *engine, Error *error)
{
    *network = (Network){0};
    Builder builder = {network};
    const bool built = build(&builder, engine, error);
    wiring_free(&builder.wiring);
    free(builder.roles);
    return built;
}

void network_free(Network *network)
{
    free(network->first_edge);
    free(network->edges);
    ARRAY_FREE(network->lines);
    free(network->cells);
    free(network->probe_junctions);
}
