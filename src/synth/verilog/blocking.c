#include "synth/verilog/blocking.h"

#include "synth/verilog/tokens.h"

// The kinds of write that may have run so far in a block.
typedef struct {
    bool blocking, nonblocking;
} Writes;

typedef ARRAY(const char *) Signs;

static bool is_routine(const SyntaxNode *node)
{
    return syntax_is(node, "AST_TASK") || syntax_is(node, "AST_FUNCTION");
}

static bool is_read_by_routine(const BlockingArray *array)
{
    SYNTAX_FOR_ALL (node, array->module)
        if (is_routine(node) && syntax_find(node, "AST_IDENTIFIER", array->declaration->name))
            return true;
    return false;
}

static bool may_read(const BlockingArray *array, const SyntaxNode *node)
{
    if (syntax_is(node, "AST_FCALL") || syntax_is(node, "AST_TCALL"))
        return is_read_by_routine(array);
    // The name may follow that of the block which declares it.
    return syntax_is(node, "AST_IDENTIFIER") &&
           span_equals(span_last_name(node->name), array->declaration->name);
}

static void follow(BlockingArray *array, const SyntaxNode *node, Writes *writes);

static void follow_children(BlockingArray *array, const SyntaxNode *parent, Writes *writes)
{
    SYNTAX_FOR_CHILDREN (child, parent)
        follow(array, child, writes);
}

// An `if` is a case too.
static void follow_case(BlockingArray *array, const SyntaxNode *node, Writes *writes)
{
    const Writes before = *writes;
    SYNTAX_FOR_CHILDREN (arm, node) {
        Writes after = before;
        follow(array, arm, &after);
        writes->blocking |= after.blocking;
        writes->nonblocking |= after.nonblocking;
    }
}

// A `<=` overrides a later `=`, but not a later `<=`.
static void follow_write(BlockingArray *array, const SyntaxNode *node, Writes *writes)
{
    SYNTAX_FOR_CHILDREN (side, node)
        (side == node + 1 ? follow_children : follow)(array, side, writes);
    const bool is_blocking = syntax_is(node, "AST_ASSIGN_EQ");
    if (is_blocking && writes->nonblocking)
        array->obstacle = node;
    writes->blocking |= is_blocking;
    writes->nonblocking |= !is_blocking;
}

static void follow(BlockingArray *array, const SyntaxNode *node, Writes *writes)
{
    if (writes->blocking && !array->obstacle && may_read(array, node))
        array->obstacle = node;
    if (syntax_is_assignment(node) && syntax_is_target(node + 1, array->declaration->name))
        follow_write(array, node, writes);
    else if (syntax_is(node, "AST_CASE"))
        follow_case(array, node, writes);
    else
        follow_children(array, node, writes);
    // The next turn of a loop comes after this one's writes.
    if (token_is_among(node->kind, "AST_FOR AST_WHILE AST_REPEAT") &&
        syntax_assigns(node, array->declaration->name))
        follow_children(array, node, writes);
}

static size_t count_writes(const SyntaxNode *block, Span name)
{
    size_t count = 0;
    SYNTAX_FOR_ALL (node, block)
        count += syntax_is(node, "AST_ASSIGN_EQ") && syntax_is_target(node + 1, name);
    return count;
}

// Fails if the array is written with no clock, or in a task or a function.
static bool follow_blocks(BlockingArray *array)
{
    const Span name = array->declaration->name;
    SYNTAX_FOR_ALL (node, array->module) {
        if (!(is_routine(node) || syntax_is(node, "AST_ALWAYS")) || !syntax_assigns(node, name))
            continue;
        if (!syntax_is_clocked(node))
            return false;
        array->writes += count_writes(node, name);
        follow(array, node, &(Writes){0});
    }
    return true;
}

void blocking_find(const SyntaxNode *module, BlockingArrays *arrays)
{
    SYNTAX_FOR_ALL (node, module) {
        BlockingArray array = {module, node};
        if (syntax_is(node, "AST_MEMORY") && follow_blocks(&array) && array.writes)
            ARRAY_PUSH(*arrays, array);
    }
}

// The `=` after the indices that come next, or NULL.
static const char *find_sign(Span rest)
{
    Span after = rest;
    while (token_take_group(&after, "[", "]").size)
        rest = after;
    const Span sign = token_take_code(&rest).text;
    return span_is(sign, "=") ? sign.at : NULL;
}

// A write may also be `+=`, or to a concatenation. Then all stay as they are, and so in order.
static void find_signs(Span rest, const BlockingArray *array, Signs *signs)
{
    const size_t before = signs->count;
    bool is_in_module = false, is_in_always = false;
    for (Span previous = span_of(""); rest.size;) {
        const Span word = token_take_code(&rest).text;
        if (span_is(previous, "module"))
            is_in_module = span_equals(word, array->module->name);
        if (token_is_among(word, "always always_ff initial final task function assign endmodule"))
            is_in_always = span_starts(word, "always");
        const bool is_array =
            is_in_module && is_in_always && span_equals(word, array->declaration->name);
        const char *sign = is_array ? find_sign(rest) : NULL;
        if (sign)
            ARRAY_PUSH(*signs, sign);
        previous = word;
    }
    if (signs->count - before != array->writes)
        signs->count = before;
}

static int compare_signs(const void *a, const void *b)
{
    const char *const *first = a, *const *second = b;
    return (*first > *second) - (*first < *second);
}

char *blocking_defer(Span text, const BlockingArrays *arrays, bool ignores_obstacles)
{
    Signs signs = {0};
    for (size_t i = 0; i < arrays->count; i++)
        if (ignores_obstacles || !arrays->items[i].obstacle)
            find_signs(text, &arrays->items[i], &signs);
    ARRAY_SORT(signs, compare_signs);
    TextStream result;
    FILE *stream = text_stream_open(&result);
    for (size_t i = 0; i < signs.count; i++) {
        const char *sign = signs.items[i];
        if (sign == text.at) // two blocks each declare an array of this name
            continue;
        const size_t size = (size_t)(sign - text.at);
        fprintf(stream, "%.*s<", (int)(size - (sign[-1] == ' ')), text.at);
        text = span_from(text, size);
    }
    fwrite(text.at, 1, text.size, stream);
    ARRAY_FREE(signs);
    return text_stream_close(&result);
}
