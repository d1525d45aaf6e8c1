// The syntax tree of a design, as Yosys prints it before it elaborates anything.
#pragma once

#include "os/files.h"
#include "synth/verilog/module.h"

// Nodes lie in one array, each followed by all that is below it. So the first child of a node is
// `node + 1`, and its next sibling is `node + node->size`.
typedef struct {
    Span kind;   // such as AST_ALWAYS, or ATTR for an attribute
    Span place;  // FILE:LINE.COLUMN-LINE.COLUMN
    Span name;   // as in the source, or the text of a string
    Span detail; // the rest of its line
    size_t size; // of its subtree
} SyntaxNode;

typedef struct {
    Bytes log; // which the spans point into
    ARRAY(SyntaxNode) nodes;
} Syntax;

// Reads the trees of the modules in `log`.
bool syntax_parse(Syntax *syntax, Error *error);
void syntax_free(Syntax *syntax);
// The modules, with their instances, in the form of Yosys's JSON.
json_t *syntax_outline(const Syntax *syntax);
// NULL if there is none.
const SyntaxNode *syntax_find_module(const Syntax *syntax, Span name);
// The first node of that kind and name below `parent`, or NULL.
const SyntaxNode *syntax_find(const SyntaxNode *parent, const char *kind, Span name);
// Whether a function or a task is called anywhere below it.
bool syntax_has_call(const SyntaxNode *parent);
bool syntax_has_child(const SyntaxNode *parent, const char *kind);
bool syntax_is_clocked(const SyntaxNode *block);
// Whether it is `=` or `<=` in a block. Its target is then `node + 1`.
bool syntax_is_assignment(const SyntaxNode *node);
bool syntax_is_target(const SyntaxNode *target, Span name);
bool syntax_assigns(const SyntaxNode *block, Span name);
// Its place, without the end.
Span syntax_start(const SyntaxNode *node);

static inline bool syntax_is(const SyntaxNode *node, const char *kind)
{
    return span_is(node->kind, kind);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is a name to declare
#define SYNTAX_FOR_ALL(node, parent)                                                               \
    for (const SyntaxNode *node = (parent) + 1; node < (parent) + (parent)->size; node++)
#define SYNTAX_FOR_CHILDREN(node, parent)                                                          \
    for (const SyntaxNode *node = (parent) + 1; node < (parent) + (parent)->size;                  \
         node += node->size)
// NOLINTEND(bugprone-macro-parentheses)
