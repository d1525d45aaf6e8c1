#include "logic/aiger.h"

#include "logic/copy.h"
#include "logic/expand.h"

// Seven bits to a byte, the lowest first.
static void write_number(uint32_t number, FILE *stream)
{
    for (; number >= 0x80; number >>= 7)
        fputc((int)(number & 0x7f) | 0x80, stream);
    fputc((int)number, stream);
}

// The format has only AND gates, and numbers the inputs first, then the registers, then the gates.
static Logic restate(const Logic *logic)
{
    Logic graph = logic_create();
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    const Register *registers = logic->registers.items;
    for (size_t i = 0; i < logic->inputs.count; i++)
        images[literal_node(logic->inputs.items[i])] = logic_add_input(&graph, "");
    for (size_t i = 0; i < logic->registers.count; i++)
        images[literal_node(registers[i].value)] =
            logic_add_register(&graph, false) ^ registers[i].initial;
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_AND)
            images[i] = logic_copy_gate(&graph, node, images);
        if (node->kind != LOGIC_XOR)
            continue;
        const Literal b = literal_image(images, node->operands[1]);
        images[i] =
            logic_choose(&graph, literal_image(images, node->operands[0]), literal_not(b), b);
    }
    for (size_t i = 0; i < logic->registers.count; i++)
        graph.registers.items[i].next =
            literal_image(images, registers[i].next) ^ registers[i].initial;
    for (size_t i = 0; i < logic->outputs.count; i++)
        ARRAY_PUSH(graph.outputs, literal_image(images, logic->outputs.items[i]));
    free(images);
    return graph;
}

static void write_symbols(char kind, const Strings *names, FILE *stream)
{
    for (size_t i = 0; i < names->count; i++)
        if (*names->items[i])
            fprintf(stream, "%c%zu %s\n", kind, i, names->items[i]);
}

static void write_gates(const Logic *logic, FILE *stream)
{
    Logic graph = restate(logic);
    fprintf(stream, "aig %zu %zu %zu %zu %zu\n", graph.nodes.count - 1, graph.inputs.count,
            graph.registers.count, graph.outputs.count, logic_gate_count(&graph));
    for (size_t i = 0; i < graph.registers.count; i++)
        fprintf(stream, "%u\n", graph.registers.items[i].next);
    for (size_t i = 0; i < graph.outputs.count; i++)
        fprintf(stream, "%u\n", graph.outputs.items[i]);
    for (uint32_t i = 0; i < graph.nodes.count; i++) {
        const LogicNode *node = &graph.nodes.items[i];
        if (!node_is_gate(node))
            continue;
        write_number(2 * i - node->operands[1], stream);
        write_number(node->operands[1] - node->operands[0], stream);
    }
    write_symbols('i', &logic->input_names, stream);
    write_symbols('o', &logic->output_names, stream);
    logic_free(&graph);
}

void aiger_write(const Logic *logic, FILE *stream)
{
    if (!logic->memories.count) {
        write_gates(logic, stream);
        return;
    }
    Logic expanded = logic_duplicate(logic);
    memories_expand(&expanded);
    write_gates(&expanded, stream);
    logic_free(&expanded);
}
