#include "logic/reduce.h"

enum {
    MOST_LEAVES = 6,
    MOST_MEMBERS = 18,
};

typedef struct {
    uint32_t node;
    bool is_leaf;
    uint64_t table;
} Member;

typedef struct {
    const LogicNode *nodes;
    Member members[MOST_MEMBERS + 2]; // the oldest first
    size_t count, leaves;
} Window;

static const Member *find_member(const Window *window, Literal literal)
{
    for (size_t i = 0; i < window->count; i++)
        if (window->members[i].node == literal_node(literal))
            return &window->members[i];
    return NULL;
}

static void add_operands(Window *window, const LogicNode *gate)
{
    for (size_t side = 0; side < 2; side++) {
        if (find_member(window, gate->operands[side]))
            continue;
        const uint32_t node = literal_node(gate->operands[side]);
        size_t place = window->count++;
        for (; place && window->members[place - 1].node > node; place--)
            window->members[place] = window->members[place - 1];
        window->members[place] = (Member){node, true};
        window->leaves++;
    }
}

// Replaces a leaf by its operands. Taking the one that adds the fewest leaves steers the window
// towards paths that meet again.
static bool widen(Window *window)
{
    Member *best = NULL;
    size_t least = MOST_LEAVES + 1 - window->leaves;
    for (Member *member = window->members; member < window->members + window->count; member++) {
        const LogicNode *node = &window->nodes[member->node];
        if (!member->is_leaf || !node_is_gate(node))
            continue;
        const size_t added = (size_t)!find_member(window, node->operands[0]) +
                             !find_member(window, node->operands[1]);
        if (added <= least) {
            least = added;
            best = member;
        }
    }
    if (!best)
        return false;
    best->is_leaf = false;
    window->leaves--;
    add_operands(window, &window->nodes[best->node]);
    return true;
}

static uint64_t inverted_if(uint64_t table, bool inverts)
{
    return inverts ? ~table : table;
}

static uint64_t table_of_gate(const Window *window, const LogicNode *gate)
{
    uint64_t tables[2];
    for (size_t side = 0; side < 2; side++)
        tables[side] = inverted_if(find_member(window, gate->operands[side])->table,
                                   literal_is_inverted(gate->operands[side]));
    return gate->kind == LOGIC_AND ? tables[0] & tables[1] : tables[0] ^ tables[1];
}

static void fill_tables(Window *window)
{
    const uint64_t *variable = truth_variables;
    for (Member *member = window->members; member < window->members + window->count; member++)
        member->table =
            member->is_leaf ? *variable++ : table_of_gate(window, &window->nodes[member->node]);
}

static bool matches(uint64_t table, uint64_t wanted)
{
    return table == wanted || table == ~wanted;
}

static bool try_pair(const Member *older, const Member *newer, uint64_t wanted, Reduction *found)
{
    for (Literal inverts = 0; inverts < 4; inverts++) {
        const uint64_t table =
            inverted_if(older->table, inverts & 1) & inverted_if(newer->table, inverts & 2);
        if (matches(table, wanted)) {
            *found = (Reduction){
                {LOGIC_AND, {{2 * older->node + inverts % 2, 2 * newer->node + inverts / 2}}},
                table != wanted};
            return true;
        }
    }
    const uint64_t sum = older->table ^ newer->table;
    *found = (Reduction){{LOGIC_XOR, {{2 * older->node, 2 * newer->node}}}, sum != wanted};
    return matches(sum, wanted);
}

Reduction reduce_gate(const LogicNode *nodes, LogicNode gate)
{
    Window window = {nodes};
    add_operands(&window, &gate);
    while (window.count < MOST_MEMBERS && widen(&window))
        continue;
    fill_tables(&window);

    const uint64_t wanted = table_of_gate(&window, &gate);
    const Member *members = window.members;
    if (matches(0, wanted))
        return (Reduction){.literal = wanted != 0};
    for (size_t i = 0; i < window.count; i++)
        if (matches(members[i].table, wanted))
            return (Reduction){.literal = 2 * members[i].node + (members[i].table != wanted)};
    Reduction found;
    for (size_t newer = 1; newer < window.count; newer++)
        for (size_t older = 0; older < newer; older++)
            if (try_pair(&members[older], &members[newer], wanted, &found))
                return found;
    return (Reduction){gate};
}
