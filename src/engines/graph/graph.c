// The wire as a graph. Each head adds one to the mark of each neighbour, so the work follows the
// electrons and the memory follows the wire, however large the box.
#include "engines/engine.h"

#include "circuit/wiring.h"
#include "engines/planes.h"
#include "os/clock.h"

// Between generations a conductor's mark is 0. An electron's is so high that no count makes it
// look like a conductor's, and has room above for all 26 neighbours.
enum {
    MARK_TAIL = 64,
    MARK_HEAD = 128,
    HEADS_BETWEEN_CLOCKS = 1 << 14,
};

typedef struct {
    uint32_t *nodes;
    size_t count;
} NodeList;

typedef struct {
    Engine base;
    Wiring wiring;
    uint32_t *first_edge; // of each node, and one past the last
    ARRAY(uint32_t) edges;
    uint8_t *marks; // with one more, always 0, for probes that are not on wire
    NodeList heads, tails, touched;
    uint32_t *probes;
} Graph;

static void add_node(void *context, uint32_t node, Vec3 at, const uint32_t *neighbors,
                     uint32_t count)
{
    Graph *graph = context;
    ARRAY_RESERVE(graph->edges, graph->edges.count + count);
    for (uint32_t i = 0; i < count; i++)
        graph->edges.items[graph->edges.count++] = neighbors[i];
    graph->first_edge[node + 1] = (uint32_t)graph->edges.count;
}

static bool create(Engine *engine, Error *error)
{
    Graph *graph = (Graph *)engine;
    graph->wiring = wiring_create(engine->circuit);
    const size_t nodes = graph->wiring.nodes,
                 most_nodes = UINT32_MAX / engine->circuit->neighborhood;
    if (nodes > most_nodes)
        return fail_system(error, "the circuit has %zu wire cells, and the limit is %zu", nodes,
                           most_nodes);

    graph->first_edge = memory_zeroed(nodes + 1, sizeof(uint32_t));
    wiring_visit(&graph->wiring, add_node, graph);
    graph->marks = memory_zeroed(nodes + 1, 1);
    // Pages are only taken as the lists grow into them.
    graph->heads.nodes = memory_zeroed(nodes + 1, sizeof(uint32_t));
    graph->tails.nodes = memory_zeroed(nodes + 1, sizeof(uint32_t));
    graph->touched.nodes = memory_zeroed(nodes + 1, sizeof(uint32_t));

    graph->probes = memory_zeroed(engine->options.probe_count, sizeof(uint32_t));
    for (size_t i = 0; i < engine->options.probe_count; i++) {
        const Vec3 at = engine->options.probes[i];
        graph->probes[i] =
            circuit_get(engine->circuit, at) ? wiring_node(&graph->wiring, at) : (uint32_t)nodes;
    }
    snprintf(engine->device, sizeof engine->device, "CPU (1 thread)");
    return true;
}

static void set_marks(uint8_t *marks, NodeList list, uint8_t mark)
{
    for (size_t i = 0; i < list.count; i++)
        marks[list.nodes[i]] = mark;
}

static void gather(Graph *graph, PlaneKind kind, NodeList *list)
{
    const Circuit *circuit = graph->base.circuit;
    list->count = 0;
    for (size_t i = 0; i < circuit->bricks.count; i++)
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            for (uint64_t bits = brick_plane(&circuit->bricks.items[i], layer, kind); bits;
                 bits &= bits - 1)
                list->nodes[list->count++] = wiring_node_in(
                    &graph->wiring, &circuit->bricks.items[i], layer, __builtin_ctzll(bits));
}

static void write_electrons(Engine *engine)
{
    Graph *graph = (Graph *)engine;
    set_marks(graph->marks, graph->heads, 0);
    set_marks(graph->marks, graph->tails, 0);
    gather(graph, PLANE_HEADS, &graph->heads);
    gather(graph, PLANE_TAILS, &graph->tails);
    set_marks(graph->marks, graph->heads, MARK_HEAD);
    set_marks(graph->marks, graph->tails, MARK_TAIL);
}

static void read_electrons(Engine *engine)
{
    const uint8_t *mark = ((Graph *)engine)->marks;
    for (size_t i = 0; i < engine->circuit->bricks.count; i++) {
        Brick *brick = &engine->circuit->bricks.items[i];
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            uint64_t heads = 0, tails = 0;
            for (uint64_t bits = brick_wire(brick, layer); bits; bits &= bits - 1, mark++) {
                heads |= *mark == MARK_HEAD ? bits & -bits : 0;
                tails |= *mark == MARK_TAIL ? bits & -bits : 0;
            }
            brick_set_electrons(brick, layer, heads, tails);
        }
    }
}

// Both loops append without a branch, which would be mispredicted about once an electron.
static void step(Graph *graph)
{
    uint8_t *restrict marks = graph->marks;
    const uint32_t *edges = graph->edges.items, *first_edge = graph->first_edge;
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
    set_marks(marks, graph->tails, 0);
    set_marks(marks, heads, MARK_TAIL);

    NodeList fired = {graph->tails.nodes, 0};
    for (size_t i = 0; i < touched.count; i++) {
        const uint32_t node = touched.nodes[i];
        const bool fires = marks[node] <= 2;
        marks[node] = fires ? MARK_HEAD : 0;
        fired.nodes[fired.count] = node;
        fired.count += fires;
    }
    graph->tails = heads;
    graph->heads = fired;
}

static void advance(Engine *engine, Batch *batch)
{
    Graph *graph = (Graph *)engine;
    const size_t probes = engine->options.probe_count;
    for (size_t work = 0; batch->done < batch->generations;) {
        step(graph);
        for (size_t i = 0; i < probes; i++)
            batch->fired[batch->done * probes + i] = graph->marks[graph->probes[i]] == MARK_HEAD;
        batch->done++;
        work += graph->heads.count + 1;
        if (work < HEADS_BETWEEN_CLOCKS)
            continue;
        if (clock_seconds() >= batch->deadline)
            break;
        work = 0;
    }
}

// A sum, since the lists come in no fixed order.
static uint64_t fingerprint(Engine *engine)
{
    const Graph *graph = (Graph *)engine;
    uint64_t sum = 0;
    for (size_t i = 0; i < graph->heads.count; i++)
        sum += hash_mix((uint64_t)graph->heads.nodes[i] << 8 | MARK_HEAD);
    for (size_t i = 0; i < graph->tails.count; i++)
        sum += hash_mix((uint64_t)graph->tails.nodes[i] << 8 | MARK_TAIL);
    return sum;
}

static void destroy(Engine *engine)
{
    Graph *graph = (Graph *)engine;
    wiring_free(&graph->wiring);
    ARRAY_FREE(graph->edges);
    free(graph->first_edge);
    free(graph->marks);
    free(graph->heads.nodes);
    free(graph->tails.nodes);
    free(graph->touched.nodes);
    free(graph->probes);
}

const EngineClass engine_graph = {
    .name = "graph",
    .summary = "CPU, following the electrons",
    .size = sizeof(Graph),
    .create = create,
    .write = write_electrons,
    .read = read_electrons,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
