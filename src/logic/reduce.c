#include "logic/reduce.h"

enum {
    TABLE_LEAVES = 6, // as many as one word covers
    USUAL_MEMBERS = 18,
    MOST_LEAVES = 12,
    MOST_MEMBERS = 100,
    NEVER = MOST_MEMBERS,
};

#define NO_OPERAND UINT32_MAX

typedef struct {
    uint32_t node, operands[2];
    // The leaves that its operands would add, or NEVER if it is not a gate and a leaf.
    uint32_t cost;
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

static uint32_t count_uses(const Member *member, uint32_t node)
{
    return (uint32_t)(member->operands[0] == node) + (member->operands[1] == node);
}

static void add_leaf(Window *window, uint32_t number)
{
    const LogicNode *node = &window->nodes[number];
    Member leaf = {number, .operands = {NO_OPERAND, NO_OPERAND}, .cost = NEVER, .is_leaf = true};
    if (node_is_gate(node))
        leaf = (Member){
            number, {literal_node(node->operands[0]), literal_node(node->operands[1])}, 2, true};
    size_t place = window->count++;
    for (; place && window->members[place - 1].node > number; place--) {
        Member newer = window->members[place - 1];
        newer.cost -= count_uses(&newer, number);
        window->members[place] = newer;
    }
    for (size_t older = 0; older < place; older++)
        leaf.cost -= count_uses(&leaf, window->members[older].node);
    window->members[place] = leaf;
    window->leaves++;
}

static void add_operands(Window *window, const LogicNode *gate)
{
    for (size_t side = 0; side < 2; side++)
        if (!find_member(window, gate->operands[side]))
            add_leaf(window, literal_node(gate->operands[side]));
}

// Replaces a leaf by its operands. Taking the one that adds the fewest leaves steers the window
// towards paths that meet again.
static bool widen(Window *window, size_t most_leaves)
{
    size_t best = 0;
    uint32_t least = NEVER;
    for (size_t i = 0; i < window->count; i++) {
        best = window->members[i].cost <= least ? i : best;
        least = MIN(least, window->members[i].cost);
    }
    if (window->leaves + least > most_leaves + 1)
        return false;
    window->members[best].is_leaf = false;
    window->members[best].cost = NEVER;
    window->leaves--;
    add_operands(window, &window->nodes[window->members[best].node]);
    return true;
}

static void open_window(Window *window, const LogicNode *nodes, LogicNode gate, size_t most_leaves,
                        size_t most_members)
{
    window->nodes = nodes;
    window->count = window->leaves = 0;
    add_operands(window, &gate);
    while (window->count < most_members && widen(window, most_leaves))
        continue;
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

// Leaves beyond those of a table are constants, the bits of `cofactor`.
static void fill_tables(Window *window, uint32_t cofactor)
{
    size_t leaf = 0;
    for (Member *member = window->members; member < window->members + window->count; member++) {
        if (!member->is_leaf)
            member->table = table_of_gate(window, &window->nodes[member->node]);
        else if (leaf < TABLE_LEAVES)
            member->table = truth_variables[leaf];
        else
            member->table = inverted_if(0, cofactor >> (leaf - TABLE_LEAVES) & 1);
        leaf += member->is_leaf;
    }
}

static bool matches(uint64_t table, uint64_t wanted)
{
    return table == wanted || table == ~wanted;
}

// An operand of an AND is constant wherever the AND is 1.
static bool is_factor(uint64_t table, uint64_t wanted)
{
    return !(table & wanted) || !(~table & wanted) || !(table & ~wanted) || !(~table & ~wanted);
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
    Window window;
    open_window(&window, nodes, gate, TABLE_LEAVES, USUAL_MEMBERS);
    fill_tables(&window, 0);

    const uint64_t wanted = table_of_gate(&window, &gate);
    const Member *members = window.members;
    if (matches(0, wanted))
        return (Reduction){.literal = wanted != 0};
    for (size_t i = 0; i < window.count; i++)
        if (matches(members[i].table, wanted))
            return (Reduction){.literal = 2 * members[i].node + (members[i].table != wanted)};
    Reduction found;
    for (size_t newer = 1; newer < window.count; newer++) {
        const bool may_be_factor = is_factor(members[newer].table, wanted);
        for (size_t older = 0; older < newer; older++)
            if ((may_be_factor || matches(members[older].table ^ members[newer].table, wanted)) &&
                try_pair(&members[older], &members[newer], wanted, &found))
                return found;
    }
    return (Reduction){gate};
}

bool reduces_to_false(const LogicNode *nodes, Literal literal)
{
    const LogicNode gate = nodes[literal_node(literal)];
    if (!node_is_gate(&gate))
        return literal == LITERAL_FALSE;
    Window window;
    open_window(&window, nodes, gate, MOST_LEAVES, MOST_MEMBERS);
    const uint32_t cofactors = 1U << (MAX(window.leaves, TABLE_LEAVES) - TABLE_LEAVES);
    for (uint32_t cofactor = 0; cofactor < cofactors; cofactor++) {
        fill_tables(&window, cofactor);
        if (inverted_if(table_of_gate(&window, &gate), literal_is_inverted(literal)))
            return false;
    }
    return true;
}
