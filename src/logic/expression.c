#include "logic/expression.h"

#include "base/text.h"

// An inverted AND reads better as an OR, unless that would invert both its operands.
static char operator_of(const LogicNode *gate, Literal literal)
{
    if (gate->kind == LOGIC_XOR)
        return '^';
    return literal_is_inverted(literal) &&
                   literal_is_inverted(gate->operands[0] | gate->operands[1])
               ? '|'
               : '&';
}

// `outer` is the operator of which it is an operand, or 0.
static void write_literal(const Logic *logic, Literal literal, char outer, size_t room,
                          FILE *stream)
{
    const LogicNode *node = &logic->nodes.items[literal_node(literal)];
    const char own = (char)(node_is_gate(node) ? operator_of(node, literal) : 0);
    const bool negates = literal_is_inverted(literal) && own != '|';
    if (node->kind == LOGIC_CONSTANT)
        fprintf(stream, "%u", literal);
    else if (node->kind == LOGIC_INPUT)
        fprintf(stream, "%s%s", negates ? "!" : "", logic->input_names.items[node->number]);
    else if (node->kind == LOGIC_REGISTER)
        fprintf(stream, "%sr%u", negates ? "!" : "", node->number);
    if (!own || !room || (size_t)ftell(stream) > room)
        return;
    const bool is_enclosed = negates || (outer && outer != own);
    fputs(negates ? "!(" : is_enclosed ? "(" : "", stream);
    write_literal(logic, node->operands[0] ^ (own == '|'), own, room - 1, stream);
    fprintf(stream, " %c ", own);
    write_literal(logic, node->operands[1] ^ (own == '|'), own, room - 1, stream);
    fputs(is_enclosed ? ")" : "", stream);
}

// The room shrinks with the depth too, which bounds the recursion. What is cut short is too long.
char *logic_expression(const Logic *logic, Literal literal, size_t longest)
{
    TextStream stream;
    write_literal(logic, literal, '\0', 2 * longest, text_stream_open(&stream));
    char *text = text_stream_close(&stream);
    if (strlen(text) <= longest)
        return text;
    free(text);
    return NULL;
}
