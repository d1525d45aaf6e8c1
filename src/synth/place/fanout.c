#include "synth/place/fanout.h"

enum {
    MOST_READERS = 16, // of one track
    MOST_BRANCHES = 6, // buffers on one track
};

typedef struct {
    uint32_t gate;
    GridPoint ideal;
    int32_t key;
} Reader;

static int compare_readers(const void *first, const void *second)
{
    const Reader *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : compare_numbers(a->gate, b->gate);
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
static GridPoint ideal_for_buffer(const Reader *readers, size_t count, GridPoint source)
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
    return (GridPoint){((int32_t)(u / members) + nearest.x) / 2,
                       ((int32_t)(v / members) + nearest.y) / 2};
}

// Feeds the readers of `signal` from `source`, through `branches` buffers or fewer.
static void feed(Netlist *netlist, uint32_t signal, uint32_t source, Reader *readers, size_t count,
                 size_t branches)
{
    if (branches == 1 && count > 1) {
        const GridPoint ideal =
            ideal_for_buffer(readers, count, netlist->gates.items[source].ideal);
        source = netlist_add(netlist, (Gate){GATE_BUFFER,
                                             {source},
                                             .label = netlist->gates.items[source].label,
                                             .ideal = ideal});
        branches = 0;
    }
    if (!branches && count > MOST_READERS)
        branches = MIN(howmany(count, MOST_READERS), MOST_BRANCHES);
    if (branches > 1) {
        sort_readers(readers, count);
        const size_t half = branches / 2, split = count * half / branches;
        feed(netlist, signal, source, readers, split, half);
        feed(netlist, signal, source, readers + split, count - split, branches - half);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Gate *reader = &netlist->gates.items[readers[i].gate];
        reader->inputs[reader->inputs[0] != signal] = source;
    }
}

void fanout_add_buffers(Netlist *netlist)
{
    const size_t count = netlist->gates.count;
    Reader *readers = memory_zeroed(count, sizeof *readers);
    for (uint32_t signal = 0; signal < count; signal++) {
        size_t branches = 0;
        for (uint32_t k = 0; k < netlist_fanout(netlist, signal); k++) {
            const uint32_t reader = netlist_readers(netlist, signal)[k];
            const Gate *gate = &netlist->gates.items[reader];
            // A bank's leads have planes to themselves.
            if (gate->kind != GATE_ACCESS && gate->kind != GATE_READ)
                readers[branches++] = (Reader){reader, gate->ideal};
        }
        feed(netlist, signal, signal, readers, branches, 0);
    }
    free(readers);
    netlist_link(netlist);
}
