#include "synth/route/search.h"

#include "base/heap.h"

// No step costs as much as two. The cheapest way to a cell therefore never passes beside it first,
// and a path does not touch itself.
enum {
    STEP_COST = 10,
    MOST_THRIFTY_VISITS = 10 * 1000,
    MOST_VISITS = 1000 * 1000,
    MOST_POCKET = 1000,
    VISITS_A_CELL = 8, // of the distance, on top of those
};

typedef struct {
    Vec3 at;
    uint32_t parent;      // plus one; 0 for a cell of the net
    const NetCell *start; // for a cell of the net
    int64_t age, cost;
    bool closed;
} Node;

typedef struct {
    const Search *search;
    ARRAY(Node) nodes;
    Map numbers; // a cell's index in the space -> its node, plus one
    Heap open;
    Error *error;
} Frontier;

// Slanted steps cost a little more, which keeps wire along the axes where that loses no time.
static int64_t travel_cost(const Search *search, Vec3 from, Vec3 to)
{
    const int64_t steps = vec3_distance(from, to);
    if (search->aim == SEARCH_EARLIEST)
        return STEP_COST * steps;
    return STEP_COST * steps + vec3_manhattan(from, to) - steps;
}

// Overestimating the rest makes the search head for the goal and not fan out.
static bool enqueue(Frontier *frontier, size_t number)
{
    const Search *search = frontier->search;
    const Node *node = &frontier->nodes.items[number];
    const int64_t rest = travel_cost(search, node->at, search->goal);
    const int64_t total = node->cost + rest + (search->aim == SEARCH_EARLIEST ? 0 : rest / 3);
    const int64_t tie = MIN(vec3_manhattan(node->at, search->goal), (1 << 24) - 1);
    return heap_push(&frontier->open, (uint64_t)(total << 24 | tie), number, frontier->error);
}

static int64_t time_to_spare(const Search *search, Vec3 at, int64_t age)
{
    return search->deadline - age - vec3_distance(at, search->goal);
}

static bool add_starts(Frontier *frontier)
{
    const Search *search = frontier->search;
    const Nets *nets = search->nets;
    for (size_t number = nets->newest[search->net]; number;) {
        const NetCell *cell = &nets->cells.items[number - 1];
        number = cell->previous;
        const int64_t handicap =
            search->aim == SEARCH_THRIFTY ? time_to_spare(search, cell->at, cell->age) : cell->age;
        if (handicap < 0)
            continue;
        if (!ARRAY_TRY_PUSH(frontier->nodes, frontier->error,
                            (Node){cell->at, 0, cell, cell->age, STEP_COST * handicap}) ||
            !enqueue(frontier, frontier->nodes.count - 1))
            return false;
    }
    return true;
}

static bool may_enter(const Search *search, const Node *from, Vec3 at)
{
    const uint32_t count = space_count(search->space, at);
    const int32_t distance = vec3_distance(at, search->goal);
    if (count >= SPACE_SOLID || !distance)
        return false;
    const uint32_t touched = count - (distance == 1);
    if (!from->start && touched)
        return false;
    if (search->aim == SEARCH_THRIFTY && time_to_spare(search, at, from->age + 1) < 0)
        return false;
    return !from->start || nets_may_branch(search->nets, from->start, at, touched);
}

static bool reach(Frontier *frontier, Node node)
{
    const uint64_t key = space_index(frontier->search->space, node.at);
    const uint64_t known = map_get(&frontier->numbers, key);
    if (known) {
        Node *old = &frontier->nodes.items[known - 1];
        if (old->closed || old->cost <= node.cost)
            return true;
        *old = node;
        return enqueue(frontier, known - 1);
    }
    return ARRAY_TRY_PUSH(frontier->nodes, frontier->error, node) &&
           map_try_put(&frontier->numbers, key, frontier->nodes.count, frontier->error) &&
           enqueue(frontier, frontier->nodes.count - 1);
}

static bool expand(Frontier *frontier, uint32_t number)
{
    const Search *search = frontier->search;
    const Node from = frontier->nodes.items[number];
    const Vec3 behind = from.parent ? frontier->nodes.items[from.parent - 1].at : from.at;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(from.at, vec3_around(i));
        if (i == AROUND_CENTER || !may_enter(search, &from, at))
            continue;
        const bool turns = search->aim != SEARCH_EARLIEST &&
                           !vec3_equal(vec3_around(i), vec3_subtract(from.at, behind));
        const int64_t cost = from.cost + travel_cost(search, from.at, at) + (turns ? 2 : 0);
        if (!reach(frontier, (Node){at, number + 1, NULL, from.age + 1, cost}))
            return false;
    }
    return true;
}

static bool trace_back(const Frontier *frontier, const Node *last, Path *path)
{
    const Node *nodes = frontier->nodes.items;
    size_t count = 2;
    for (const Node *node = last; node->parent; node = &nodes[node->parent - 1])
        count++;
    if (!ARRAY_TRY_RESERVE(*path, count, frontier->error))
        return false;
    path->count = count;
    path->items[--count] = frontier->search->goal;
    for (const Node *node = last; count; node = node->parent ? &nodes[node->parent - 1] : node)
        path->items[--count] = node->at;
    return true;
}

// A search for a goal that is walled in would flood all the rest of the space. A short flood from
// the goal finds that out first.
static bool is_walled_in(const Search *search)
{
    Vec3 pocket[MOST_POCKET + AROUND] = {search->goal};
    Map seen = {0};
    size_t count = 1;
    for (size_t next = 0; next < count && count < MOST_POCKET; next++) {
        for (int32_t i = 0; i < AROUND; i++) {
            const Vec3 at = vec3_add(pocket[next], vec3_around(i));
            if (space_count(search->space, at) != (next == 0) ||
                map_get(&seen, vec3_wrapped_key(at)))
                continue;
            map_put(&seen, vec3_wrapped_key(at), true);
            pocket[count++] = at;
        }
    }
    map_free(&seen);
    return count < MOST_POCKET;
}

static bool explore(Frontier *frontier, Path *path, int64_t *arrival)
{
    const Search *search = frontier->search;
    if (!add_starts(frontier))
        return false;
    if (!frontier->open.count)
        return true;
    int64_t visits =
        search->aim == SEARCH_THRIFTY || is_walled_in(search) ? MOST_THRIFTY_VISITS : MOST_VISITS;
    visits += VISITS_A_CELL * (int64_t)vec3_distance(frontier->nodes.items[0].at, search->goal);
    while (frontier->open.count && visits) {
        const uint32_t number = (uint32_t)heap_pop(&frontier->open).value;
        Node *node = &frontier->nodes.items[number];
        if (node->closed)
            continue;
        node->closed = true;
        visits--;
        if (!node->start && vec3_distance(node->at, search->goal) == 1) {
            *arrival = node->age + 1;
            return trace_back(frontier, node, path);
        }
        if (!expand(frontier, number))
            return false;
    }
    return true;
}

bool search_path(const Search *search, Path *path, int64_t *arrival, Error *error)
{
    Frontier frontier = {search, .error = error};
    path->count = 0;
    const bool searched = explore(&frontier, path, arrival);
    ARRAY_FREE(frontier.nodes);
    map_free(&frontier.numbers);
    ARRAY_FREE(frontier.open);
    return searched;
}
