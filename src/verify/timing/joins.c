#include "verify/timing/joins.h"

typedef struct {
    const Wiring *wiring;
    const Response *pair[2];
    uint32_t number;   // of the pair, from 1
    uint32_t *visited; // by node: the last pair in one of whose patches it lay
    uint32_t *patch;   // its nodes
} Search;

static bool is_new_in_patch(const Search *search, uint32_t node)
{
    return search->pair[0]->touches[node] != NEVER && search->pair[1]->touches[node] != NEVER &&
           search->visited[node] != search->number;
}

static uint64_t sum_of_times(const Search *search, uint32_t node)
{
    return (uint64_t)search->pair[0]->touches[node] + search->pair[1]->touches[node];
}

// Negative if `node` is more likely to be the gate than `other`.
static int compare_as_gates(const Search *search, uint32_t node, uint32_t other)
{
    const int order = compare_numbers(sum_of_times(search, node), sum_of_times(search, other));
    return order ? order
                 : compare_numbers(wiring_degree(search->wiring, other),
                                   wiring_degree(search->wiring, node));
}

// It rises along the way from one input to the other.
static int64_t lead_at(const Search *search, uint32_t node)
{
    return (int64_t)search->pair[0]->touches[node] - search->pair[1]->touches[node];
}

static size_t gather_patch(const Search *search, uint32_t first)
{
    size_t count = 1;
    search->visited[first] = search->number;
    search->patch[0] = first;
    for (size_t next = 0; next < count; next++) {
        const uint32_t node = search->patch[next];
        for (uint32_t i = 0; i < wiring_degree(search->wiring, node); i++) {
            const uint32_t neighbor = wiring_neighbors(search->wiring, node)[i];
            if (!is_new_in_patch(search, neighbor))
                continue;
            search->visited[neighbor] = search->number;
            search->patch[count++] = neighbor;
        }
    }
    return count;
}

static uint32_t find_gate(const Search *search, size_t count)
{
    uint32_t best = search->patch[0];
    int64_t least = lead_at(search, best), most = least;
    for (size_t i = 1; i < count; i++) {
        const uint32_t node = search->patch[i];
        const int order = compare_as_gates(search, node, best);
        if (order < 0) {
            best = node;
            least = most = lead_at(search, node);
        } else if (order == 0) {
            least = MIN(least, lead_at(search, node));
            most = MAX(most, lead_at(search, node));
        }
    }
    const int64_t middle = (least + most) / 2;
    for (size_t i = 0; i < count; i++) {
        const uint32_t node = search->patch[i];
        if (compare_as_gates(search, node, best) == 0 &&
            llabs(lead_at(search, node) - middle) < llabs(lead_at(search, best) - middle))
            best = node;
    }
    return best;
}

static Join visit_patch(const Search *search, uint32_t first)
{
    const uint32_t gate = find_gate(search, gather_patch(search, first));
    const Response *const *pair = search->pair;
    return (Join){gate, wiring_position(search->wiring, gate),
                  .inputs = {pair[0]->input, pair[1]->input},
                  .after = {pair[0]->touches[gate], pair[1]->touches[gate]}};
}

static bool join_pair(const Search *search, Joins *joins, Error *error)
{
    const Response *smaller =
        search->pair[search->pair[1]->touched.count < search->pair[0]->touched.count];
    for (size_t i = 0; i < smaller->touched.count; i++) {
        if (!is_new_in_patch(search, smaller->touched.items[i]))
            continue;
        const Join join = visit_patch(search, smaller->touched.items[i]);
        if (!ARRAY_TRY_PUSH(*joins, error, join))
            return false;
    }
    return true;
}

static int compare_times(const void *a, const void *b)
{
    const Join *first = a, *second = b;
    int order = compare_numbers(MIN(first->after[0], first->after[1]),
                                MIN(second->after[0], second->after[1]));
    if (!order)
        order = compare_numbers(first->node, second->node);
    for (size_t i = 0; i < 2 && !order; i++)
        order = compare_numbers(first->inputs[i], second->inputs[i]);
    return order;
}

bool joins_find(const Wiring *wiring, const Response *responses, size_t count, Joins *joins,
                Error *error)
{
    Search search = {wiring, .visited = memory_try(wiring->nodes, sizeof(uint32_t), error),
                     .patch = memory_try(wiring->nodes, sizeof(uint32_t), error)};
    bool found = search.visited && search.patch;
    for (size_t second = 1; second < count && found; second++) {
        for (size_t first = 0; first < second && found; first++) {
            search.pair[0] = &responses[first];
            search.pair[1] = &responses[second];
            search.number++;
            found = join_pair(&search, joins, error);
        }
    }
    free(search.visited);
    free(search.patch);
    ARRAY_SORT(*joins, compare_times);
    return found;
}
