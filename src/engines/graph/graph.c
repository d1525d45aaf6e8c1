// The event-driven engine. Each head adds one to the mark of each neighbour, and plain wire is only
// a delay. So the work follows the electrons in the gates, and the memory follows the wire, however
// large the box.
#include "circuit/wiring.h"
#include "engines/engine.h"
#include "engines/graph/delay.h"

// Between generations a conductor's mark is 0. An electron's is so high that no count makes it
// look like a conductor's, and has room above for all 26 neighbours.
enum {
    MARK_TAIL = 64,
    MARK_HEAD = 128,
    WORK_BETWEEN_CLOCKS = 1 << 12,
    SHORTEST_CHAIN = 5, // an electron in a chain costs as much as stepping it through so many cells
    BYTES_A_CELL = 40,  // while the network is built, beside the junctions' edges
};

typedef struct {
    uint32_t *nodes;
    size_t count;
} NodeList;

typedef struct {
    Engine base;
    Network network;
    DelayLines delays;
    uint8_t *marks; // by node
    NodeList heads, tails, touched;
    uint32_t *watcher; // by junction: its probe plus one if that is watched, or 0
    NodeList watched_junctions;
} Graph;

static Forecast forecast(const Workload *workload)
{
    // Seconds, rounded from the workloads of docs/performance.md.
    const double cell_setup = 90e-9, fixed_step = 20e-9, junction_step = 10e-9;
    const double busy_heads = workload_heads(workload) * wiring_sample_junctions(workload->circuit);
    return (Forecast){(double)census_wire(workload->census) * cell_setup,
                      fixed_step + busy_heads * junction_step};
}

// The probes are junctions, so that each is stepped by the rule.
static bool create_network(Network *network, const Engine *engine, Error *error)
{
    const NetworkOptions options = {engine->options.probes, engine->options.probe_count,
                                    .shortest = SHORTEST_CHAIN, .longest = LONGEST_CHAIN};
    const uint64_t bytes = census_wire(circuit_census(engine->circuit)) * BYTES_A_CELL;
    return engine_require_memory(engine, bytes, error) &&
           network_create(network, engine->circuit, &options, error) &&
           engine_require_memory(
               engine, bytes + network->first_edge[network->junctions] * sizeof(uint32_t), error);
}

static bool create(Engine *engine, Error *error)
{
    Graph *graph = (Graph *)engine;
    snprintf(engine->device, sizeof engine->device, "CPU (1 thread)");
    if (!create_network(&graph->network, engine, error) ||
        !delays_create(&graph->delays, &graph->network, error))
        return false;
    // Pages are only taken as the lists grow into them. A step writes one place past a list's end.
    const size_t nodes = graph->network.junctions + 2 * graph->network.chains.count;
    graph->marks = memory_try(nodes, 1, error);
    graph->heads.nodes = memory_try(nodes + 1, sizeof(uint32_t), error);
    graph->tails.nodes = memory_try(nodes + 1, sizeof(uint32_t), error);
    graph->touched.nodes = memory_try(nodes + 1, sizeof(uint32_t), error);
    graph->watcher = memory_try(graph->network.junctions, sizeof(uint32_t), error);
    graph->watched_junctions.nodes =
        memory_try(engine->options.probe_count, sizeof(uint32_t), error);
    return graph->marks && graph->heads.nodes && graph->tails.nodes && graph->touched.nodes &&
           graph->watcher && graph->watched_junctions.nodes;
}

static void destroy(Engine *engine)
{
    Graph *graph = (Graph *)engine;
    network_free(&graph->network);
    delays_free(&graph->delays);
    free(graph->marks);
    free(graph->heads.nodes);
    free(graph->tails.nodes);
    free(graph->touched.nodes);
    free(graph->watcher);
    free(graph->watched_junctions.nodes);
}

static void set_marks(uint8_t *marks, NodeList list, uint8_t mark)
{
    for (size_t i = 0; i < list.count; i++)
        marks[list.nodes[i]] = mark;
}

static bool write_electrons(Engine *engine, Error *error)
{
    static const uint8_t marks[CELL_STATES] = {[CELL_HEAD] = MARK_HEAD, [CELL_TAIL] = MARK_TAIL};
    Graph *graph = (Graph *)engine;
    graph->heads.count = graph->tails.count = 0;
    for (uint32_t node = 0; node < graph->network.junctions; node++) {
        const Cell cell = location_cell(engine->circuit, network_junction(&graph->network, node));
        graph->marks[node] = marks[cell];
        if (cell == CELL_HEAD)
            graph->heads.nodes[graph->heads.count++] = node;
        if (cell == CELL_TAIL)
            graph->tails.nodes[graph->tails.count++] = node;
    }
    return delays_load(&graph->delays, engine->circuit, error);
}

static void visit_electrons(const Graph *graph, ElectronVisitor *visit, void *context)
{
    const uint32_t first = graph->network.chain_cell_count;
    for (size_t i = 0; i < graph->heads.count; i++)
        visit(context, first + graph->heads.nodes[i], CELL_HEAD);
    for (size_t i = 0; i < graph->tails.count; i++)
        visit(context, first + graph->tails.nodes[i], CELL_TAIL);
    delays_visit(&graph->delays, visit, context);
}

static void put_in_circuit(void *context, uint32_t number, Cell cell)
{
    const Graph *graph = context;
    location_add_electron(graph->base.circuit, graph->network.cells[number], cell);
}

static bool read_electrons(Engine *engine, Error *error)
{
    circuit_clear_electrons(engine->circuit);
    visit_electrons((Graph *)engine, put_in_circuit, engine);
    return true;
}

// A sum, since the electrons come in no fixed order.
static void add_to_fingerprint(void *sum, uint32_t number, Cell cell)
{
    *(uint64_t *)sum += hash_mix((uint64_t)number << 2 | cell);
}

static uint64_t fingerprint(Engine *engine)
{
    uint64_t sum = 0;
    visit_electrons((Graph *)engine, add_to_fingerprint, &sum);
    return sum;
}

static Cell peek(Engine *engine, uint32_t probe)
{
    const Graph *graph = (Graph *)engine;
    const uint8_t mark = graph->marks[graph->network.pinned_junctions[probe]];
    return cell_from_bits(mark == MARK_HEAD, mark == MARK_TAIL);
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    Graph *graph = (Graph *)engine;
    const uint32_t node = graph->network.pinned_junctions[probe];
    graph->marks[node] = MARK_HEAD;
    graph->heads.nodes[graph->heads.count++] = node;
    return true;
}

static bool watch(Engine *engine, Error *error)
{
    Graph *graph = (Graph *)engine;
    NodeList *watched = &graph->watched_junctions;
    while (watched->count)
        graph->watcher[watched->nodes[--watched->count]] = 0;
    for (size_t i = 0; i < engine->watched.count; i++) {
        const uint32_t probe = engine->watched.items[i],
                       node = graph->network.pinned_junctions[probe];
        if (node == NO_JUNCTION)
            continue;
        graph->watcher[node] = probe + 1;
        watched->nodes[watched->count++] = node;
    }
    return true;
}

// Lists each conductor, and each entrance of a chain, that is next to a head. The loops append
// without a branch, which would be mispredicted about once an electron.
static NodeList count_heads(const Graph *graph)
{
    uint8_t *restrict marks = graph->marks;
    const uint32_t *edges = graph->network.edges, *first_edge = graph->network.first_edge;
    const NodeList heads = graph->heads;
    NodeList touched = {graph->touched.nodes, 0};
    for (size_t i = 0; i < heads.count; i++) {
        const uint32_t end = first_edge[heads.nodes[i] + 1];
        for (uint32_t edge = first_edge[heads.nodes[i]]; edge < end; edge++) {
            const uint32_t neighbor = edges[edge];
            touched.nodes[touched.count] = neighbor;
            touched.count += marks[neighbor]++ == 0;
        }
    }
    const DelayLines *delays = &graph->delays;
    for (size_t i = 0; i < delays->arrived.count; i++) {
        const uint32_t junction = delays->lines[delays->arrived.items[i]].exit;
        touched.nodes[touched.count] = junction;
        touched.count += marks[junction]++ == 0;
    }
    return touched;
}

static void step(Graph *graph)
{
    delays_collect_arrivals(&graph->delays);
    const NodeList touched = count_heads(graph), heads = graph->heads;
    uint8_t *restrict marks = graph->marks;
    set_marks(marks, graph->tails, 0);
    set_marks(marks, heads, MARK_TAIL);

    // The entrances are gathered at the front of `touched`, which has been read by then.
    const uint32_t junctions = graph->network.junctions;
    NodeList fired = {graph->tails.nodes, 0}, entrances = {touched.nodes, 0};
    for (size_t i = 0; i < touched.count; i++) {
        const uint32_t node = touched.nodes[i];
        const bool is_entrance = node >= junctions, fires = (marks[node] <= 2) & !is_entrance;
        marks[node] = fires ? MARK_HEAD : 0;
        fired.nodes[fired.count] = entrances.nodes[entrances.count] = node;
        fired.count += fires;
        entrances.count += is_entrance;
    }
    for (size_t i = 0; i < entrances.count; i++)
        delays_enter(&graph->delays, entrances.nodes[i] - junctions);
    graph->tails = heads;
    graph->heads = fired;
    graph->delays.now++;
}

static void report_firings(const Graph *graph, Batch *batch)
{
    const bool by_heads = graph->heads.count < graph->watched_junctions.count;
    const NodeList list = by_heads ? graph->heads : graph->watched_junctions;
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t node = list.nodes[i];
        if (graph->watcher[node] && graph->marks[node] == MARK_HEAD)
            batch_fire(batch, batch->done, graph->watcher[node] - 1);
    }
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    Graph *graph = (Graph *)engine;
    for (size_t work = 0; batch->done < batch->generations;) {
        if (!graph->heads.count && !graph->tails.count) {
            const uint64_t wait =
                delays_time_to_arrival(&graph->delays, batch->generations - batch->done);
            graph->delays.now += wait;
            batch->done += wait;
            if (batch->done == batch->generations)
                break;
        }
        if (!delays_make_room(&graph->delays, error))
            return false;
        step(graph);
        batch->done++;
        report_firings(graph, batch);
        work += graph->heads.count + 1;
        if (work < WORK_BETWEEN_CLOCKS)
            continue;
        if (!batch_continues(batch))
            break;
        work = 0;
    }
    return true;
}

const EngineClass engine_graph = {
    .name = "graph",
    .summary = "CPU, following the electrons",
    .size = sizeof(Graph),
    .forecast = forecast,
    .create = create,
    .destroy = destroy,
    .write = write_electrons,
    .read = read_electrons,
    .peek = peek,
    .pulse = pulse,
    .watch = watch,
    .advance = advance,
    .fingerprint = fingerprint,
};
