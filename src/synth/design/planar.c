#include "synth/design/planar.h"

// Edges are numbered from 1, and heights too, so that 0 is none.
typedef struct {
    uint32_t from, to;      // as the first search has passed it
    uint32_t low, next_low; // the two least heights to which it leads back
    uint32_t below;         // the next edge of its interval
} Edge;

typedef struct {
    Indices edges; // all that meet it, and later only those that leave it
    uint32_t height, parent_edge;
} Vertex;

// Back edges that must be on one side, from the one that ends highest to the lowest.
typedef struct {
    uint32_t low, high;
} Interval;

// Two intervals that must be on opposite sides.
typedef struct {
    Interval left, right;
} Conflict;

typedef struct {
    const Indices *ends;
    Vertex *vertices;
    Edge *edges;
    ARRAY(Conflict) stack;
} Graph;

static void pass_up_lows(Edge *parent, const Edge *edge)
{
    if (edge->low < parent->low) {
        parent->next_low = MIN(parent->low, edge->next_low);
        parent->low = edge->low;
    } else {
        parent->next_low =
            MIN(parent->next_low, edge->low > parent->low ? edge->low : edge->next_low);
    }
}

// Edges that lead further back must be drawn further out.
static int compare_nesting(const void *a, const void *b, void *context)
{
    const Graph *graph = context;
    const Edge *first = &graph->edges[*(const uint32_t *)a],
               *second = &graph->edges[*(const uint32_t *)b];
    const uint32_t height = graph->vertices[first->from].height;
    return compare_numbers(2 * first->low + (first->next_low < height),
                           2 * second->low + (second->next_low < height));
}

static void orient(Graph *graph, uint32_t number)
{
    Vertex *vertex = &graph->vertices[number];
    size_t leaving = 0;
    for (size_t i = 0; i < vertex->edges.count; i++) {
        const uint32_t edge_number = vertex->edges.items[i];
        Edge *edge = &graph->edges[edge_number];
        if (edge->low)
            continue;
        const uint32_t *ends = graph->ends->items + 2 * (size_t)(edge_number - 1);
        *edge = (Edge){number, ends[ends[0] == number], vertex->height, vertex->height};
        Vertex *other = &graph->vertices[edge->to];
        if (other->height) {
            edge->low = other->height;
        } else {
            other->height = vertex->height + 1;
            other->parent_edge = edge_number;
            orient(graph, edge->to);
        }
        pass_up_lows(&graph->edges[vertex->parent_edge], edge);
        vertex->edges.items[leaving++] = edge_number;
    }
    vertex->edges.count = leaving;
    if (leaving)
        qsort_r(vertex->edges.items, leaving, sizeof(uint32_t), compare_nesting, graph);
}

static void append(const Graph *graph, Interval *interval, Interval lower)
{
    if (!lower.high)
        return;
    if (interval->high)
        graph->edges[interval->low].below = lower.high;
    else
        interval->high = lower.high;
    interval->low = lower.low;
}

static bool rises_above(const Graph *graph, Interval interval, uint32_t height)
{
    return interval.high && graph->edges[interval.high].low > height;
}

static Conflict pop(Graph *graph, bool swaps)
{
    const Conflict top = graph->stack.items[--graph->stack.count];
    return swaps ? (Conflict){top.right, top.left} : top;
}

// All that `edge` leads to must be on one side, and what earlier edges have above that on the
// other.
static bool constrain(Graph *graph, const Edge *edge, const Edge *parent, size_t bottom)
{
    Conflict merged = {0};
    while (graph->stack.count > bottom) {
        const Conflict own = pop(graph, ARRAY_LAST(graph->stack)->left.high);
        if (own.left.high)
            return false;
        if (graph->edges[own.right.low].low > parent->low)
            append(graph, &merged.right, own.right);
    }
    while (graph->stack.count && (rises_above(graph, ARRAY_LAST(graph->stack)->left, edge->low) ||
                                  rises_above(graph, ARRAY_LAST(graph->stack)->right, edge->low))) {
        const Conflict earlier =
            pop(graph, rises_above(graph, ARRAY_LAST(graph->stack)->right, edge->low));
        if (rises_above(graph, earlier.right, edge->low))
            return false;
        append(graph, &merged.right, earlier.right);
        append(graph, &merged.left, earlier.left);
    }
    if (merged.left.high || merged.right.high)
        ARRAY_PUSH(graph->stack, merged);
    return true;
}

static void trim(const Graph *graph, Interval *interval, uint32_t vertex)
{
    while (interval->high && graph->edges[interval->high].to == vertex)
        interval->high = graph->edges[interval->high].below;
}

// The edges that end at a vertex are out of the way once the search is back there.
static void drop_edges_to(Graph *graph, uint32_t vertex)
{
    for (; graph->stack.count; graph->stack.count--) {
        Conflict *top = ARRAY_LAST(graph->stack);
        trim(graph, &top->left, vertex);
        trim(graph, &top->right, vertex);
        if (top->left.high || top->right.high)
            return;
    }
}

static bool find_sides(Graph *graph, uint32_t number)
{
    const Vertex *vertex = &graph->vertices[number];
    for (size_t i = 0; i < vertex->edges.count; i++) {
        const uint32_t edge_number = vertex->edges.items[i];
        const Edge *edge = &graph->edges[edge_number];
        const size_t bottom = graph->stack.count;
        if (graph->vertices[edge->to].parent_edge != edge_number)
            ARRAY_PUSH(graph->stack, (Conflict){.right = {edge_number, edge_number}});
        else if (!find_sides(graph, edge->to))
            return false;
        if (i && edge->low < vertex->height &&
            !constrain(graph, edge, &graph->edges[vertex->parent_edge], bottom))
            return false;
    }
    if (vertex->parent_edge)
        drop_edges_to(graph, graph->edges[vertex->parent_edge].from);
    return true;
}

bool graph_is_planar(size_t vertices, const Indices *ends)
{
    Graph graph = {ends, memory_zeroed(vertices + 1, sizeof(Vertex)),
                   memory_zeroed(ends->count / 2 + 1, sizeof(Edge))};
    for (uint32_t i = 0; i < ends->count; i++)
        ARRAY_PUSH(graph.vertices[ends->items[i]].edges, i / 2 + 1);
    bool is_planar = true;
    for (uint32_t root = 0; root < vertices && is_planar; root++) {
        if (graph.vertices[root].height)
            continue;
        graph.vertices[root].height = 1;
        orient(&graph, root);
        is_planar = find_sides(&graph, root);
    }
    for (size_t i = 0; i < vertices; i++)
        ARRAY_FREE(graph.vertices[i].edges);
    free(graph.vertices);
    free(graph.edges);
    ARRAY_FREE(graph.stack);
    return is_planar;
}
