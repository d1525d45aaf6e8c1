#include "extract/unroll.h"

#include "logic/simulate.h"

#define UNKNOWN UINT32_MAX

typedef ARRAY(Instance) Instances;

static uint64_t key_of(Instance instance)
{
    return instance.frame * (UINT64_C(1) << 32) + instance.node;
}

// If the image is not known yet, this puts its node on the stack.
static Literal require(const Unroller *unroller, Literal literal, uint32_t frame, Instances *stack)
{
    const Instance instance = {literal_node(literal), frame};
    const uint64_t known = instance.node ? map_get(&unroller->images, key_of(instance)) : 1;
    if (known)
        return (Literal)(known - 1) ^ literal_is_inverted(literal);
    ARRAY_PUSH(*stack, instance);
    return UNKNOWN;
}

static Literal image_of_input(const Unroller *unroller, uint32_t number, uint32_t frame)
{
    Extracted *result = unroller->result;
    if (!frame)
        return result->logic.inputs.items[number];
    ARRAY_PUSH(result->later, (LaterInput){frame, number});
    return logic_add_input(&result->logic, "");
}

static Literal try_image(Unroller *unroller, Instance instance, Instances *stack)
{
    Logic *logic = &unroller->result->logic;
    const LogicNode *node = &unroller->frames->nodes.items[instance.node];
    if (node->kind == LOGIC_INPUT)
        return image_of_input(unroller, node->number, instance.frame);
    if (node->kind == LOGIC_REGISTER) {
        const Register *stored = &unroller->frames->registers.items[node->number];
        if (instance.frame && !(unroller->leads && unroller->leads[node->number] == instance.frame))
            return require(unroller, stored->next, instance.frame - 1, stack);
        ARRAY_PUSH(unroller->registers, instance);
        return logic_add_register(logic, false);
    }
    const Literal a = require(unroller, node->operands[0], instance.frame, stack);
    const Literal b =
        a == UNKNOWN ? UNKNOWN : require(unroller, node->operands[1], instance.frame, stack);
    if (b == UNKNOWN)
        return UNKNOWN;
    return node->kind == LOGIC_AND ? logic_and(logic, a, b) : logic_xor(logic, a, b);
}

// The search has a stack of its own, since a pipeline may be very long.
Literal unroll(Unroller *unroller, Literal literal, uint64_t frame)
{
    Instances stack = {0};
    require(unroller, literal, (uint32_t)frame, &stack);
    while (stack.count) {
        const Instance instance = *ARRAY_LAST(stack);
        const Literal image = try_image(unroller, instance, &stack);
        if (image == UNKNOWN)
            continue;
        map_put(&unroller->images, key_of(instance), (uint64_t)image + 1);
        stack.count--;
    }
    const Literal image = require(unroller, literal, (uint32_t)frame, &stack);
    ARRAY_FREE(stack);
    return image;
}

// A breadth-first search from the inputs, a frame at a time.
uint32_t *unroll_find_leads(const Logic *frames)
{
    uint32_t *leads = memory_zeroed(frames->registers.count + 1, sizeof *leads);
    bool *is_reached = memory_zeroed(frames->nodes.count, sizeof *is_reached);
    Indices reached = {0};
    for (uint32_t frame = 0; !frame || reached.count; frame++) {
        while (reached.count)
            is_reached[reached.items[--reached.count]] = true;
        for (size_t i = 0; i < frames->nodes.count; i++) {
            const LogicNode *node = &frames->nodes.items[i];
            is_reached[i] |= node->kind == LOGIC_INPUT ||
                             (node_is_gate(node) && (is_reached[literal_node(node->operands[0])] ||
                                                     is_reached[literal_node(node->operands[1])]));
        }
        for (size_t i = 0; i < frames->registers.count; i++) {
            const Register *stored = &frames->registers.items[i];
            if (is_reached[literal_node(stored->value)] || !is_reached[literal_node(stored->next)])
                continue;
            leads[i] = frame;
            ARRAY_PUSH(reached, literal_node(stored->value));
        }
    }
    free(is_reached);
    ARRAY_FREE(reached);
    return leads;
}

static void set_first_values(const Unroller *unroller)
{
    LogicRun run = logic_run_create(unroller->frames);
    for (uint32_t frame = 0, last = 0; frame <= last; frame++) {
        for (size_t i = 0; i < unroller->registers.count; i++) {
            const Instance instance = unroller->registers.items[i];
            if (instance.frame == frame)
                unroller->result->logic.registers.items[i].initial = run.values[instance.node] & 1;
            last = MAX(last, instance.frame);
        }
        logic_run_evaluate(&run);
        logic_run_clock(&run);
    }
    logic_run_free(&run);
}

void unroll_finish(Unroller *unroller)
{
    const Logic *frames = unroller->frames;
    for (size_t i = 0; i < unroller->registers.count; i++) {
        const Instance instance = unroller->registers.items[i];
        const Register *stored =
            &frames->registers.items[frames->nodes.items[instance.node].number];
        const Literal next = unroll(unroller, stored->next, instance.frame);
        unroller->result->logic.registers.items[i].next = next;
    }
    set_first_values(unroller);
    map_free(&unroller->images);
    ARRAY_FREE(unroller->registers);
}
