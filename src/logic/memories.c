#include "logic/memories.h"

uint32_t memories_add(Logic *logic, const LogicMemory *like)
{
    LogicMemory memory = {like->name ? memory_format("%s", like->name) : NULL,
                          like->label,
                          like->width,
                          like->depth,
                          MIN(like->address_bits, MEMORY_MOST_ADDRESS_BITS),
                          like->first,
                          memory_copy(like->initial, like->depth, like->width),
                          like->is_macro};
    ARRAY_PUSH(logic->memories, memory);
    return (uint32_t)logic->memories.count - 1;
}

uint32_t memories_add_plain(Logic *logic, const LogicMemory *like)
{
    return memories_add(logic, &(LogicMemory){NULL, 0, like->width, like->depth, like->address_bits,
                                              like->first, like->initial});
}

Literal memories_read(Logic *logic, uint32_t memory, const Literal *address)
{
    const LogicMemory *read = &logic->memories.items[memory];
    for (size_t i = 0; i < logic->reads.count; i++) {
        const MemoryRead *known = &logic->reads.items[i];
        size_t same = 0;
        while (known->memory == memory && same < read->address_bits &&
               known->address.items[same] == address[same])
            same++;
        if (known->memory == memory && same == read->address_bits)
            return known->data;
    }
    MemoryRead port = {memory, .data = 2 * (Literal)logic->nodes.count};
    for (uint32_t i = 0; i < read->address_bits; i++)
        ARRAY_PUSH(port.address, address[i]);
    for (uint32_t i = 0; i < read->width; i++)
        ARRAY_PUSH(logic->nodes, (LogicNode){LOGIC_READ, .number = (uint32_t)logic->reads.count});
    ARRAY_PUSH(logic->reads, port);
    return port.data;
}

void memories_write(const Logic *logic, uint32_t memory, MemoryWrite write)
{
    ARRAY_PUSH(logic->memories.items[memory].writes, write);
}

Literal memories_match(Logic *logic, uint32_t memory, const Literal *a, const Literal *b)
{
    return logic_equal(logic, a, b, logic->memories.items[memory].address_bits);
}
