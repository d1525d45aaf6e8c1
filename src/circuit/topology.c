#include "circuit/topology.h"

typedef struct {
    Topology *topology;
    size_t most_ends;
    uint32_t *parent; // a union-find forest, in which a parent has a lower number than its child
} Survey;

static uint32_t find_root(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node) {
        parent[node] = parent[parent[node]];
        node = parent[node];
    }
    return node;
}

static bool survey_node(void *context, uint32_t node, Vec3 at, const uint32_t *neighbors,
                        uint32_t count)
{
    const Survey *survey = context;
    survey->parent[node] = node;
    for (uint32_t i = 0; i < count; i++) {
        if (neighbors[i] > node)
            continue;
        const uint32_t a = find_root(survey->parent, node);
        const uint32_t b = find_root(survey->parent, neighbors[i]);
        survey->parent[MAX(a, b)] = MIN(a, b);
    }
    if (count > 1)
        return true;
    if (survey->topology->ends.count < survey->most_ends)
        ARRAY_PUSH(survey->topology->ends, at);
    survey->topology->end_count++;
    return true;
}

bool topology_survey(Topology *topology, const Circuit *circuit, size_t most_ends, Error *error)
{
    *topology = (Topology){0};
    Wiring wiring;
    if (wiring_create(&wiring, circuit, error))
        topology->piece_of = memory_try(wiring.nodes, sizeof(uint32_t), error);
    uint32_t *label = topology->piece_of;
    if (label) {
        wiring_visit(&wiring, survey_node, &(Survey){topology, most_ends, label});
        // Going upwards, a node's parent already holds the number of their piece.
        for (uint32_t node = 0; node < wiring.nodes; node++)
            label[node] = label[node] == node ? topology->pieces++ : label[label[node]];
    }
    wiring_free(&wiring);
    return label != NULL;
}

void topology_free(Topology *topology)
{
    free(topology->piece_of);
    ARRAY_FREE(topology->ends);
}
