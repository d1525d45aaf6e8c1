#include "build/wavefront/fanout.h"

enum {
    MOST_READERS = 16, // of one lane
    MOST_BRANCHES = 6, // relays on one lane
};

typedef struct {
    uint32_t node;
    Spot ideal;
    int32_t key;
} Reader;

static int compare_readers(const void *first, const void *second)
{
    const Reader *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : compare_numbers(a->node, b->node);
}

// Sorts along the axis on which the readers lie furthest apart.
static void sort_readers(Reader *readers, size_t count)
{
    Box around = box_empty();
    for (size_t i = 0; i < count; i++)
        box_include(&around, vec3(readers[i].ideal.u, readers[i].ideal.v, 0));
    const bool along_u = box_size(around).x >= box_size(around).y;
    for (size_t i = 0; i < count; i++)
        readers[i].key = along_u ? readers[i].ideal.u : readers[i].ideal.v;
    qsort(readers, count, sizeof *readers, compare_readers);
}

// Between the group's middle and the source, so that few of them have to be reached by going back.
static Spot ideal_for_relay(const Reader *readers, size_t count, Spot source)
{
    int64_t u = 0, v = 0;
    Box around = box_empty();
    for (size_t i = 0; i < count; i++) {
        u += readers[i].ideal.u;
        v += readers[i].ideal.v;
        box_include(&around, vec3(readers[i].ideal.u, readers[i].ideal.v, 0));
    }
    const int64_t members = MAX((int64_t)count, 1);
    const Vec3 nearest = box_nearest(around, vec3(source.u, source.v, 0));
    return (Spot){((int32_t)(u / members) + nearest.x) / 2,
                  ((int32_t)(v / members) + nearest.y) / 2};
}

// Feeds the readers of `signal` from `source`, through `branches` relays or fewer.
static void feed(Logic *logic, uint32_t signal, uint32_t source, Reader *readers, size_t count,
                 size_t branches)
{
    if (branches == 1 && count > 1) {
        const Spot ideal = ideal_for_relay(readers, count, logic->nodes.items[source].ideal);
        source = logic_add(logic, (Node){NODE_RELAY, {source}, .ideal = ideal});
        branches = 0;
    }
    if (!branches && count > MOST_READERS)
        branches = MIN(howmany(count, MOST_READERS), MOST_BRANCHES);
    if (branches > 1) {
        sort_readers(readers, count);
        const size_t half = branches / 2, split = count * half / branches;
        feed(logic, signal, source, readers, split, half);
        feed(logic, signal, source, readers + split, count - split, branches - half);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Node *reader = &logic->nodes.items[readers[i].node];
        reader->inputs[reader->inputs[0] != signal] = source;
    }
}

void fanout_add_relays(Logic *logic)
{
    const size_t count = logic->nodes.count;
    Reader *readers = memory_zeroed(count, sizeof *readers);
    for (uint32_t signal = 0; signal < count; signal++) {
        for (uint32_t k = 0; k < logic_fanout(logic, signal); k++) {
            const uint32_t reader = logic_readers(logic, signal)[k];
            readers[k] = (Reader){reader, logic->nodes.items[reader].ideal};
        }
        feed(logic, signal, signal, readers, logic_fanout(logic, signal), 0);
    }
    free(readers);
    logic_link(logic);
}
