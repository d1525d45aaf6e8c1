#include "extract/unroll.h"

#include "logic/memories.h"
#include "logic/simulate.h"

#define UNKNOWN UINT32_MAX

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

// Appends the images of a list. It fails if any is not known yet, and has then put that on the
// stack.
static bool require_all(const Unroller *unroller, const Literals *list, uint32_t frame,
                        Instances *stack, Literals *images)
{
    for (size_t i = 0; i < list->count; i++) {
        ARRAY_PUSH(*images, require(unroller, list->items[i], frame, stack));
        if (*ARRAY_LAST(*images) == UNKNOWN)
            return false;
    }
    return true;
}

static uint32_t lead_of_memory(const Unroller *unroller, uint32_t memory)
{
    return unroller->leads ? unroller->leads->of_memories[memory] : 0;
}

static uint32_t add_memory(Unroller *unroller, Instance instance)
{
    ARRAY_PUSH(unroller->memories, instance);
    return memories_add_plain(&unroller->result->logic,
                              &unroller->frames->memories.items[instance.node]);
}

// A proof pairs memories by their order, so the first read adds them all.
static uint32_t find_memory(Unroller *unroller, Instance wanted)
{
    for (uint32_t i = (uint32_t)unroller->memories.count; i < unroller->frames->memories.count; i++)
        add_memory(unroller, (Instance){i, lead_of_memory(unroller, i)});
    for (uint32_t i = 0; i < unroller->memories.count; i++)
        if (key_of(unroller->memories.items[i]) == key_of(wanted))
            return i;
    return add_memory(unroller, wanted);
}

// One bit of a word, as it is known so far.
typedef struct {
    uint32_t memory, bit; // in the result
    Literals address;
    Literal value;
} ReadBit;

static bool forward_write(const Unroller *unroller, const MemoryWrite *write, uint32_t frame,
                          Instances *stack, ReadBit *read)
{
    Logic *logic = &unroller->result->logic;
    const Literals bit = {
        (Literal[]){write->enables.items[read->bit], write->data.items[read->bit]}, 2};
    Literals images = {0};
    const bool is_known = require_all(unroller, &bit, frame, stack, &images) &&
                          require_all(unroller, &write->address, frame, stack, &images);
    if (is_known) {
        const Literal is_there =
            memories_match(logic, read->memory, read->address.items, images.items + bit.count);
        read->value = logic_choose(logic, logic_and(logic, is_there, images.items[0]),
                                   images.items[1], read->value);
    }
    ARRAY_FREE(images);
    return is_known;
}

// The result's memory is that of an earlier frame, so the writes of the frames between are
// forwarded to the read.
static Literal try_read(Unroller *unroller, Instance instance, Instances *stack)
{
    const Logic *frames = unroller->frames;
    const MemoryRead *port = &frames->reads.items[frames->nodes.items[instance.node].number];
    const LogicMemory *memory = &frames->memories.items[port->memory];
    const uint32_t lead = lead_of_memory(unroller, port->memory);
    const Instance stored = {port->memory, lead <= instance.frame ? lead : 0};
    ReadBit read = {find_memory(unroller, stored), instance.node - literal_node(port->data)};
    bool is_known = require_all(unroller, &port->address, instance.frame, stack, &read.address);
    if (is_known)
        read.value = word_bit(
            memories_read(&unroller->result->logic, read.memory, read.address.items), read.bit);
    for (uint32_t frame = stored.frame; frame < instance.frame && is_known; frame++)
        for (size_t i = 0; i < memory->writes.count && is_known; i++)
            is_known = forward_write(unroller, &memory->writes.items[i], frame, stack, &read);
    ARRAY_FREE(read.address);
    return is_known ? read.value : UNKNOWN;
}

static Literal try_image(Unroller *unroller, Instance instance, Instances *stack)
{
    Logic *logic = &unroller->result->logic;
    const LogicNode *node = &unroller->frames->nodes.items[instance.node];
    if (node->kind == LOGIC_INPUT)
        return image_of_input(unroller, node->number, instance.frame);
    if (node->kind == LOGIC_READ)
        return try_read(unroller, instance, stack);
    if (node->kind == LOGIC_REGISTER) {
        const Register *stored = &unroller->frames->registers.items[node->number];
        if (instance.frame &&
            !(unroller->leads && unroller->leads->of_registers[node->number] == instance.frame))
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

static bool is_any_reached(const bool *is_reached, const Literals *list)
{
    bool is_any = false;
    for (size_t i = 0; i < list->count; i++)
        is_any |= is_reached[literal_node(list->items[i])];
    return is_any;
}

static void reach_in_frame(const Logic *frames, bool *is_reached)
{
    for (size_t i = 0; i < frames->nodes.count; i++) {
        const LogicNode *node = &frames->nodes.items[i];
        is_reached[i] |= node->kind == LOGIC_INPUT ||
                         (node_is_gate(node) && (is_reached[literal_node(node->operands[0])] ||
                                                 is_reached[literal_node(node->operands[1])])) ||
                         (node->kind == LOGIC_READ &&
                          is_any_reached(is_reached, &frames->reads.items[node->number].address));
    }
}

// Appends the bits that are read from it, if an input has reached any write to it.
static bool reach_memory(const Logic *frames, uint32_t number, const bool *is_reached,
                         Indices *reached)
{
    const LogicMemory *memory = &frames->memories.items[number];
    Literals written = {0};
    for (size_t i = 0; i < memory->writes.count; i++)
        memory_write_list(&memory->writes.items[i], &written);
    const bool is_written = is_any_reached(is_reached, &written);
    ARRAY_FREE(written);
    for (size_t i = 0; i < frames->reads.count && is_written; i++)
        for (uint32_t bit = 0; bit < memory->width && frames->reads.items[i].memory == number;
             bit++)
            ARRAY_PUSH(*reached, literal_node(frames->reads.items[i].data) + bit);
    return is_written;
}

// A breadth-first search from the inputs, a frame at a time.
Leads unroll_find_leads(const Logic *frames)
{
    const Leads leads = {memory_zeroed(frames->registers.count + 1, sizeof(uint32_t)),
                         memory_zeroed(frames->memories.count + 1, sizeof(uint32_t))};
    bool *is_reached = memory_zeroed(frames->nodes.count, sizeof *is_reached);
    bool *is_written = memory_zeroed(frames->memories.count + 1, sizeof *is_written);
    Indices reached = {0};
    for (uint32_t frame = 0; !frame || reached.count; frame++) {
        while (reached.count)
            is_reached[reached.items[--reached.count]] = true;
        reach_in_frame(frames, is_reached);
        for (size_t i = 0; i < frames->registers.count; i++) {
            const Register *stored = &frames->registers.items[i];
            if (is_reached[literal_node(stored->value)] || !is_reached[literal_node(stored->next)])
                continue;
            leads.of_registers[i] = frame;
            ARRAY_PUSH(reached, literal_node(stored->value));
        }
        for (uint32_t i = 0; i < frames->memories.count; i++) {
            if (is_written[i] || !reach_memory(frames, i, is_reached, &reached))
                continue;
            is_written[i] = true;
            leads.of_memories[i] = frame;
        }
    }
    free(is_written);
    free(is_reached);
    ARRAY_FREE(reached);
    return leads;
}

void leads_free(Leads *leads)
{
    free(leads->of_registers);
    free(leads->of_memories);
}

static void set_first_values(const Unroller *unroller)
{
    const Logic *logic = &unroller->result->logic;
    LogicRun run = logic_run_create(unroller->frames);
    for (uint32_t frame = 0, last = 0; frame <= last; frame++) {
        for (size_t i = 0; i < unroller->registers.count; i++) {
            const Instance instance = unroller->registers.items[i];
            if (instance.frame == frame)
                logic->registers.items[i].initial = run.values[instance.node] & 1;
            last = MAX(last, instance.frame);
        }
        for (size_t i = 0; i < unroller->memories.count; i++) {
            const Instance instance = unroller->memories.items[i];
            const LogicMemory *memory = &logic->memories.items[i];
            for (size_t bit = 0; instance.frame == frame && bit < memory_bits(memory); bit++)
                memory->initial[bit] = run.stored[instance.node][bit] & 1;
            last = MAX(last, instance.frame);
        }
        logic_run_evaluate(&run);
        logic_run_clock(&run);
    }
    logic_run_free(&run);
}

static void connect_register(Unroller *unroller, size_t number)
{
    const Logic *frames = unroller->frames;
    const Instance instance = unroller->registers.items[number];
    const Register *stored = &frames->registers.items[frames->nodes.items[instance.node].number];
    const Literal next = unroll(unroller, stored->next, instance.frame);
    unroller->result->logic.registers.items[number].next = next;
}

static Literals unroll_list(Unroller *unroller, const Literals *list, uint32_t frame)
{
    Literals images = {0};
    for (size_t i = 0; i < list->count; i++)
        ARRAY_PUSH(images, unroll(unroller, list->items[i], frame));
    return images;
}

static void connect_memory(Unroller *unroller, uint32_t number)
{
    const Instance instance = unroller->memories.items[number];
    const LogicMemory *memory = &unroller->frames->memories.items[instance.node];
    for (size_t i = 0; i < memory->writes.count; i++) {
        const MemoryWrite *write = &memory->writes.items[i];
        MemoryWrite image = {unroll_list(unroller, &write->address, instance.frame)};
        image.data = unroll_list(unroller, &write->data, instance.frame);
        image.enables = unroll_list(unroller, &write->enables, instance.frame);
        memories_write(&unroller->result->logic, number, image);
    }
}

// Connecting one may add more of either kind.
void unroll_finish(Unroller *unroller)
{
    size_t registers = 0;
    uint32_t memories = 0;
    while (registers < unroller->registers.count || memories < unroller->memories.count) {
        if (registers < unroller->registers.count)
            connect_register(unroller, registers++);
        else
            connect_memory(unroller, memories++);
    }
    set_first_values(unroller);
    map_free(&unroller->images);
    ARRAY_FREE(unroller->registers);
    ARRAY_FREE(unroller->memories);
}
