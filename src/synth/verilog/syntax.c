#include "synth/verilog/syntax.h"

enum {
    FIRST_INDENT = 4,
    INDENT = 2,
};

// The place ends at the first '>' after a digit that is followed by a blank or nothing.
static Span take_place(Span *rest)
{
    if (!span_take_prefix(rest, "<"))
        return (Span){rest->at, 0};
    size_t size = 1;
    while (size < rest->size &&
           !(rest->at[size] == '>' && span_only((Span){rest->at + size - 1, 1}, DECIMAL_DIGITS) &&
             (size + 1 == rest->size || rest->at[size + 1] == ' ')))
        size++;
    const Span place = {rest->at, MIN(size, rest->size)};
    *rest = span_from(*rest, MIN(size + 1, rest->size));
    return place;
}

// The line is like: AST_WIRE <a.v:1.9-1.10> str='\a' input port=1
static SyntaxNode parse_node(Span rest)
{
    SyntaxNode node = {span_take_word(&rest), .size = 1};
    if (syntax_is(&node, "ATTR")) {
        span_take_until(&rest, "\\");
        node.name = span_take_until(&rest, ":");
        return node;
    }
    node.place = take_place(&rest);
    node.detail = rest;
    if (span_take_prefix(&rest, " str='")) {
        span_take_prefix(&rest, "$abstract");
        span_take_prefix(&rest, "\\");
        node.name = span_take_word(&rest);
        node.name.size -= node.name.size > 0;
    }
    return node;
}

bool syntax_parse(Syntax *syntax, Error *error)
{
    Indices open = {0}; // the nodes above the next one
    bool parsed = true;
    for (Lines lines = lines_of(bytes_span(&syntax->log)); parsed && lines_next(&lines);) {
        const Span text = span_trim(lines.line);
        const size_t indent = lines.line.size - text.size;
        if (indent < FIRST_INDENT || (!span_starts(text, "AST_") && !span_starts(text, "ATTR ")))
            continue;
        open.count = MIN(open.count, (indent - FIRST_INDENT) / INDENT);
        for (size_t i = 0; i < open.count; i++)
            syntax->nodes.items[open.items[i]].size++;
        parsed = ARRAY_TRY_PUSH(open, error, (uint32_t)syntax->nodes.count) &&
                 ARRAY_TRY_PUSH(syntax->nodes, error, parse_node(text));
    }
    ARRAY_FREE(open);
    return parsed;
}

void syntax_free(Syntax *syntax)
{
    ARRAY_FREE(syntax->log);
    ARRAY_FREE(syntax->nodes);
}

static void set_member(json_t *object, Span key, json_t *value)
{
    json_object_setn_new_nocheck(object, key.at, key.size, value);
}

static json_t *outline_module(const SyntaxNode *module)
{
    json_t *attributes = json_object(), *cells = json_object();
    SYNTAX_FOR_CHILDREN (node, module)
        if (syntax_is(node, "ATTR") && node->size > 1)
            set_member(attributes, node->name, json_integer(span_contains(node[1].detail, "int=")));
    SYNTAX_FOR_ALL (node, module)
        if (syntax_is(node, "AST_CELLTYPE"))
            set_member(
                cells, node->name,
                json_pack("{s:o}", "type", json_stringn_nocheck(node->name.at, node->name.size)));
    return json_pack("{s:o, s:o}", "attributes", attributes, "cells", cells);
}

json_t *syntax_outline(const Syntax *syntax)
{
    json_t *modules = json_object();
    for (size_t i = 0; i < syntax->nodes.count; i += syntax->nodes.items[i].size)
        if (syntax_is(&syntax->nodes.items[i], "AST_MODULE"))
            set_member(modules, syntax->nodes.items[i].name,
                       outline_module(&syntax->nodes.items[i]));
    return json_pack("{s:o}", "modules", modules);
}

const SyntaxNode *syntax_find_module(const Syntax *syntax, Span name)
{
    for (size_t i = 0; i < syntax->nodes.count; i += syntax->nodes.items[i].size)
        if (span_equals(syntax->nodes.items[i].name, name))
            return &syntax->nodes.items[i];
    return NULL;
}

const SyntaxNode *syntax_find(const SyntaxNode *parent, const char *kind, Span name)
{
    SYNTAX_FOR_ALL (node, parent)
        if (span_equals(node->name, name) && syntax_is(node, kind))
            return node;
    return NULL;
}

bool syntax_has_call(const SyntaxNode *parent)
{
    SYNTAX_FOR_ALL (node, parent)
        if (syntax_is(node, "AST_FCALL") || syntax_is(node, "AST_TCALL"))
            return true;
    return false;
}

bool syntax_is_assignment(const SyntaxNode *node)
{
    return (syntax_is(node, "AST_ASSIGN_EQ") || syntax_is(node, "AST_ASSIGN_LE")) && node->size > 1;
}

bool syntax_is_target(const SyntaxNode *target, Span name)
{
    // Concatenations nest, but a name below another is an index, and is only read.
    for (const SyntaxNode *node = target; node < target + target->size;) {
        if (span_equals(node->name, name))
            return true;
        node += syntax_is(node, "AST_CONCAT") ? 1 : node->size;
    }
    return false;
}

bool syntax_assigns(const SyntaxNode *block, Span name)
{
    SYNTAX_FOR_ALL (node, block)
        if (syntax_is_assignment(node) && syntax_is_target(node + 1, name))
            return true;
    return false;
}

bool syntax_has_child(const SyntaxNode *parent, const char *kind)
{
    SYNTAX_FOR_CHILDREN (child, parent)
        if (syntax_is(child, kind))
            return true;
    return false;
}

bool syntax_is_clocked(const SyntaxNode *block)
{
    return syntax_has_child(block, "AST_POSEDGE") || syntax_has_child(block, "AST_NEGEDGE");
}

Span syntax_start(const SyntaxNode *node)
{
    const char *dash = node->place.size ? memrchr(node->place.at, '-', node->place.size) : NULL;
    return dash ? (Span){node->place.at, (size_t)(dash - node->place.at)} : node->place;
}
