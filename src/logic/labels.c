#include "logic/labels.h"

#include "base/random.h"
#include "logic/simulate.h"

enum {
    SIGNATURE_WORDS = 16,
    LEAST_ONES = 4, // with fewer, a signature would fit any node that is seldom 1
};

uint32_t labels_add(Logic *logic, Label label)
{
    ARRAY_PUSH(logic->labels, label);
    return (uint32_t)logic->labels.count;
}

void labels_offer(Logic *logic, Literal literal, uint32_t label)
{
    const uint32_t node = literal_node(literal);
    if (!node || !label || labels_get(logic, node))
        return;
    while (logic->node_labels.count <= node)
        ARRAY_PUSH(logic->node_labels, 0);
    logic->node_labels.items[node] = label;
}

// Breadth first, from all the labelled nodes at once.
void labels_spread(Logic *logic)
{
    Indices queue = {0};
    for (uint32_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_READ)
            labels_offer(logic, 2 * i,
                         logic->memories.items[logic->reads.items[node->number].memory].label);
        if (labels_get(logic, i))
            ARRAY_PUSH(queue, i);
    }
    Literals operands = {0};
    for (size_t next = 0; next < queue.count; next++) {
        operands.count = 0;
        logic_list_operands(logic, queue.items[next], true, &operands);
        for (size_t i = 0; i < operands.count; i++) {
            const uint32_t operand = literal_node(operands.items[i]);
            if (!operand || labels_get(logic, operand))
                continue;
            labels_offer(logic, operands.items[i], labels_get(logic, queue.items[next]));
            ARRAY_PUSH(queue, operand);
        }
    }
    ARRAY_FREE(operands);
    ARRAY_FREE(queue);
}

typedef struct {
    uint64_t hash;
    uint32_t ones;
} Signature;

// In the first run every source is 0. A node is taken in the polarity that makes it 0 there, so
// that it has the same signature as its inverse.
static Signature *find_signatures(const Logic *logic)
{
    Signature *signatures = memory_zeroed(logic->nodes.count, sizeof *signatures);
    LogicRun run = logic_run_create(logic);
    Random random = {0};
    for (size_t word = 0; word < SIGNATURE_WORDS; word++) {
        for (size_t i = 0; i < logic->inputs.count; i++)
            logic_run_set(&run, i, random_next(&random) << 1);
        for (size_t i = 0; i < logic->registers.count; i++)
            run.values[literal_node(logic->registers.items[i].value)] = random_next(&random) << 1;
        for (size_t i = 0; i < logic->nodes.count; i++)
            if (logic->nodes.items[i].kind == LOGIC_READ)
                run.values[i] = random_next(&random) << 1;
        logic_run_evaluate_gates(&run);
        for (size_t i = 0; i < logic->nodes.count; i++) {
            const uint64_t values = run.values[i] ^ -(run.values[i] & 1);
            signatures[i].hash = hash_mix(signatures[i].hash + values);
            signatures[i].ones += (uint32_t)__builtin_popcountll(values);
        }
    }
    logic_run_free(&run);
    return signatures;
}

static bool is_telling(Signature signature)
{
    return signature.ones >= LEAST_ONES && signature.ones + LEAST_ONES <= 63 * SIGNATURE_WORDS;
}

void labels_match(Logic *logic, const Logic *original)
{
    Signature *known = find_signatures(original), *wanted = find_signatures(logic);
    Map labels = {0};
    for (size_t i = original->nodes.count; i--;)
        if (labels_get(original, i) && is_telling(known[i]))
            map_put(&labels, known[i].hash, labels_get(original, i));
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        labels_offer(logic, 2 * i, (uint32_t)map_get(&labels, wanted[i].hash));
    map_free(&labels);
    free(known);
    free(wanted);
}
