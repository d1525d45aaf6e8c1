#include "logic/copy.h"

#include "logic/memories.h"

LogicCopy copy_create(Logic *to, const Logic *from)
{
    return (LogicCopy){to, from, memory_zeroed(from->nodes.count, sizeof(Literal)),
                       memory_zeroed(from->memories.count + 1, sizeof(uint32_t))};
}

void copy_free(LogicCopy *copy)
{
    free(copy->images);
    free(copy->memories);
}

void copy_sources(const LogicCopy *copy)
{
    const Logic *from = copy->from;
    for (size_t i = 0; i < from->inputs.count; i++)
        copy->images[literal_node(from->inputs.items[i])] =
            logic_add_input(copy->to, from->input_names.items[i]);
    for (size_t i = 0; i < from->registers.count; i++)
        copy_node(copy, literal_node(from->registers.items[i].value));
}

void copy_memory(const LogicCopy *copy, uint32_t memory)
{
    copy->memories[memory] = memories_add(copy->to, &copy->from->memories.items[memory]) + 1;
}

void copy_memories(const LogicCopy *copy, const bool *is_needed)
{
    const Logic *from = copy->from;
    bool *is_read = memory_zeroed(from->memories.count + 1, sizeof *is_read);
    for (size_t i = 0; i < from->nodes.count && is_needed && from->reads.count; i++)
        if (is_needed[i] && from->nodes.items[i].kind == LOGIC_READ)
            is_read[from->reads.items[from->nodes.items[i].number].memory] = true;
    for (uint32_t i = 0; i < from->memories.count; i++)
        if (!is_needed || is_read[i])
            copy_memory(copy, i);
    free(is_read);
}

Literals copy_list(const LogicCopy *copy, const Literals *list)
{
    Literals images = {0};
    for (size_t i = 0; i < list->count; i++)
        ARRAY_PUSH(images, copy_image(copy, list->items[i]));
    return images;
}

static Literal copy_read(const LogicCopy *copy, const MemoryRead *read, size_t node)
{
    Literals address = copy_list(copy, &read->address);
    const Literal word = memories_read(copy->to, copy->memories[read->memory] - 1, address.items);
    ARRAY_FREE(address);
    return word_bit(word, (uint32_t)node - literal_node(read->data));
}

void copy_node(const LogicCopy *copy, size_t node)
{
    const Logic *from = copy->from;
    const LogicNode *original = &from->nodes.items[node];
    if (original->kind == LOGIC_REGISTER)
        copy->images[node] =
            logic_add_register(copy->to, from->registers.items[original->number].initial);
    else if (original->kind == LOGIC_READ)
        copy->images[node] = copy_read(copy, &from->reads.items[original->number], node);
    else
        copy->images[node] = logic_copy_gate(copy->to, original, copy->images);
}

void copy_writes(const LogicCopy *copy)
{
    for (size_t i = 0; i < copy->from->memories.count; i++) {
        const LogicMemory *memory = &copy->from->memories.items[i];
        for (size_t k = 0; k < memory->writes.count && copy->memories[i]; k++) {
            const MemoryWrite *write = &memory->writes.items[k];
            memories_write(copy->to, copy->memories[i] - 1,
                           (MemoryWrite){copy_list(copy, &write->address),
                                         copy_list(copy, &write->data),
                                         copy_list(copy, &write->enables)});
        }
    }
}

void copy_next_values(const LogicCopy *copy)
{
    for (size_t i = 0; i < copy->from->registers.count; i++) {
        const Register *stored = &copy->from->registers.items[i];
        if (copy_image(copy, stored->value))
            logic_set_next(copy->to, copy_image(copy, stored->value),
                           copy_image(copy, stored->next));
    }
}

void copy_connect(const LogicCopy *copy)
{
    copy_next_values(copy);
    copy_writes(copy);
}

Literals logic_instantiate(Logic *logic, const Logic *other, const Literal *inputs)
{
    LogicCopy copy = copy_create(logic, other);
    for (size_t i = 0; i < other->memories.count; i++)
        copy.memories[i] = memories_add_plain(logic, &other->memories.items[i]) + 1;
    for (size_t i = 1; i < other->nodes.count; i++) {
        if (other->nodes.items[i].kind == LOGIC_INPUT)
            copy.images[i] = inputs[other->nodes.items[i].number];
        else
            copy_node(&copy, i);
    }
    copy_connect(&copy);
    const Literals outputs = copy_list(&copy, &other->outputs);
    copy_free(&copy);
    return outputs;
}

Logic logic_duplicate(const Logic *logic)
{
    Logic twin = logic_create();
    for (size_t i = 0; i < logic->inputs.count; i++)
        logic_add_input(&twin, logic->input_names.items[i]);
    Literals outputs = logic_instantiate(&twin, logic, twin.inputs.items);
    for (size_t i = 0; i < outputs.count; i++)
        logic_add_output(&twin, logic->output_names.items[i], outputs.items[i]);
    ARRAY_FREE(outputs);
    return twin;
}
