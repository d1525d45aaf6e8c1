#include "page/pack/graph.h"

#include "logic/memories.h"

// The nodes are packed in a new order: the constant, the inputs, the registers, and then the gates
// and reads. A literal is given by its distance from the last one in the same role.
typedef enum {
    ROLE_LOW_OPERAND,
    ROLE_HIGH_OPERAND,
    ROLE_IN_LIST,
    ROLES,
} Role;

enum {
    END_OF_NODES = LOGIC_CONSTANT
};

typedef struct {
    Packer *packer;
    const Logic *logic;
    Literal *images; // by node: its literal in the new order
    Literal latest;
    Literal recent[ROLES];
} GraphPacker;

typedef struct {
    Unpacker *unpacker;
    Logic *logic;
    Literals images; // by node in the new order
    Literal recent[ROLES];
} GraphUnpacker;

static void number_node(GraphPacker *graph, Literal literal)
{
    graph->images[literal_node(literal)] = graph->latest += 2;
}

static void pack_image(GraphPacker *graph, Role role, Literal image)
{
    pack_signed(graph->packer, (int64_t)image - graph->recent[role]);
    graph->recent[role] = image;
}

static Literal unpack_literal(GraphUnpacker *graph, Role role)
{
    graph->recent[role] = (Literal)(graph->recent[role] + unpack_signed(graph->unpacker));
    return literal_image(graph->images.items, graph->recent[role]);
}

static void pack_list(GraphPacker *graph, const Literals *list)
{
    pack_number(graph->packer, list->count);
    for (size_t i = 0; i < list->count; i++)
        pack_image(graph, ROLE_IN_LIST, literal_image(graph->images, list->items[i]));
}

static Literals unpack_list(GraphUnpacker *graph)
{
    Literals list = {0};
    for (uint32_t count = unpack_word(graph->unpacker); count; count--)
        ARRAY_PUSH(list, unpack_literal(graph, ROLE_IN_LIST));
    return list;
}

static void pack_gate(GraphPacker *graph, uint32_t number)
{
    const LogicNode *gate = &graph->logic->nodes.items[number];
    const Literal a = literal_image(graph->images, gate->operands[0]),
                  b = literal_image(graph->images, gate->operands[1]);
    pack_number(graph->packer, gate->kind);
    pack_image(graph, ROLE_LOW_OPERAND, MIN(a, b));
    pack_image(graph, ROLE_HIGH_OPERAND, MAX(a, b));
    number_node(graph, 2 * number);
}

static void unpack_gate(GraphUnpacker *graph, LogicKind kind)
{
    const Literal a = unpack_literal(graph, ROLE_LOW_OPERAND);
    const Literal b = unpack_literal(graph, ROLE_HIGH_OPERAND);
    ARRAY_PUSH(graph->images,
               kind == LOGIC_AND ? logic_and(graph->logic, a, b) : logic_xor(graph->logic, a, b));
}

// The whole word comes with the first of its bits that is needed.
static void pack_read(GraphPacker *graph, const MemoryRead *read)
{
    pack_number(graph->packer, LOGIC_READ);
    pack_number(graph->packer, read->memory);
    pack_list(graph, &read->address);
    for (uint32_t bit = 0; bit < graph->logic->memories.items[read->memory].width; bit++)
        number_node(graph, word_bit(read->data, bit));
}

static void unpack_read(GraphUnpacker *graph)
{
    const uint32_t memory = unpack_word(graph->unpacker);
    Literals address = unpack_list(graph);
    const Literal word = memories_read(graph->logic, memory, address.items);
    for (uint32_t bit = 0; bit < graph->logic->memories.items[memory].width; bit++)
        ARRAY_PUSH(graph->images, word_bit(word, bit));
    ARRAY_FREE(address);
}

static void pack_writes(GraphPacker *graph, const LogicMemory *memory)
{
    pack_number(graph->packer, memory->writes.count);
    for (size_t i = 0; i < memory->writes.count; i++) {
        pack_list(graph, &memory->writes.items[i].address);
        pack_list(graph, &memory->writes.items[i].data);
        pack_list(graph, &memory->writes.items[i].enables);
    }
}

static void unpack_writes(GraphUnpacker *graph, uint32_t memory)
{
    for (uint32_t count = unpack_word(graph->unpacker); count; count--) {
        MemoryWrite write = {.address = unpack_list(graph)};
        write.data = unpack_list(graph);
        write.enables = unpack_list(graph);
        memories_write(graph->logic, memory, write);
    }
}

static bool *find_needed_nodes(const Logic *logic, const Literals *roots)
{
    Literals all = {0};
    for (size_t i = 0; i < roots->count; i++)
        ARRAY_PUSH(all, roots->items[i]);
    for (size_t i = 0; i < logic->memories.count; i++)
        for (size_t k = 0; k < logic->memories.items[i].writes.count; k++)
            memory_write_list(&logic->memories.items[i].writes.items[k], &all);
    bool *is_needed = logic_fan_in(logic, all.items, all.count);
    ARRAY_FREE(all);
    return is_needed;
}

void pack_graph(Packer *packer, const Logic *logic, const Literals *roots)
{
    GraphPacker graph = {packer, logic, memory_zeroed(logic->nodes.count, sizeof(Literal))};
    pack_number(packer, logic->inputs.count);
    for (size_t i = 0; i < logic->inputs.count; i++)
        number_node(&graph, logic->inputs.items[i]);
    pack_number(packer, logic->registers.count);
    for (size_t i = 0; i < logic->registers.count; i++) {
        number_node(&graph, logic->registers.items[i].value);
        pack_number(packer, logic->registers.items[i].initial);
    }
    bool *is_needed = find_needed_nodes(logic, roots);
    for (uint32_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (is_needed[i] && node_is_gate(node))
            pack_gate(&graph, i);
        else if (is_needed[i] && node->kind == LOGIC_READ && !graph.images[i])
            pack_read(&graph, &logic->reads.items[node->number]);
    }
    pack_number(packer, END_OF_NODES);
    for (size_t i = 0; i < logic->memories.count; i++)
        pack_writes(&graph, &logic->memories.items[i]);
    pack_list(&graph, roots);
    free(is_needed);
    free(graph.images);
}

Literals unpack_graph(Unpacker *unpacker, Logic *logic)
{
    GraphUnpacker graph = {unpacker, logic};
    ARRAY_PUSH(graph.images, LITERAL_FALSE);
    for (uint32_t inputs = unpack_word(unpacker); inputs; inputs--)
        ARRAY_PUSH(graph.images, logic_add_input(logic, ""));
    for (uint32_t registers = unpack_word(unpacker); registers; registers--)
        ARRAY_PUSH(graph.images, logic_add_register(logic, unpack_word(unpacker)));
    for (uint32_t kind; (kind = unpack_word(unpacker)) != END_OF_NODES;) {
        if (kind == LOGIC_READ)
            unpack_read(&graph);
        else
            unpack_gate(&graph, (LogicKind)kind);
    }
    for (uint32_t i = 0; i < logic->memories.count; i++)
        unpack_writes(&graph, i);
    const Literals roots = unpack_list(&graph);
    ARRAY_FREE(graph.images);
    return roots;
}
