#include "synth/verilog/edges.h"

#include "synth/verilog/tokens.h"

#define EDGES_MARK "wwsim_edges"

static bool is_edge(Token token)
{
    return span_is(token.text, "posedge") || span_is(token.text, "negedge");
}

// Removes what stands in the next pair of parentheses, and returns it; or nothing if none is next.
static Span take_parentheses(Span *rest)
{
    Span after = *rest;
    if (!span_is(token_take_code(&after).text, "("))
        return (Span){rest->at, 0};
    const char *start = after.at;
    for (size_t depth = 1; after.size;) {
        const Span text = token_take_code(&after).text;
        depth += span_is(text, "(");
        if (span_is(text, ")") && !--depth) {
            *rest = after;
            return (Span){start, (size_t)(text.at - start)};
        }
    }
    return (Span){rest->at, 0};
}

static Span first_condition(Span block)
{
    Token token = token_take_code(&block);
    while (span_is(token.text, "begin")) {
        token = token_take_code(&block);
        if (span_is(token.text, ":")) {
            token_take_code(&block);
            token = token_take_code(&block);
        }
    }
    return span_is(token.text, "if") ? take_parentheses(&block) : (Span){block.at, 0};
}

// Whether Yosys takes the block as a simulator does: it has one edge, or two of which it first asks
// for one and for nothing else.
static bool is_plain(Span list, Span block)
{
    size_t edges = 0, separators = 0;
    Span signals[2] = {0};
    while (list.size) {
        const Token token = token_take_code(&list);
        separators += span_is(token.text, "or") || span_is(token.text, ",");
        if (is_edge(token))
            signals[edges++ % 2] = token_take_code(&list).text;
    }
    if (edges < 2 || separators != edges - 1)
        return true;
    size_t names = 0;
    bool asks = false;
    for (Span condition = first_condition(block); condition.size;) {
        const Token token = token_take_code(&condition);
        names += token.kind == TOKEN_WORD;
        asks |= span_equals(token.text, signals[0]) || span_equals(token.text, signals[1]);
    }
    return edges == 2 && asks && names == 1;
}

static void write_made_up_edge(Span list, FILE *stream)
{
    fputs("(posedge &(* " EDGES_MARK " *){", stream);
    while (list.size) {
        const Token token = token_take(&list);
        if (is_edge(token))
            fputs(span_is(token.text, "negedge") ? "!(" : "(", stream);
        else if (span_is(token.text, "or") || span_is(token.text, ","))
            fputs("),", stream);
        else
            fwrite(token.text.at, 1, token.text.size, stream);
    }
    fputs(")})", stream);
}

char *edges_rewrite(Span text)
{
    TextStream result;
    FILE *stream = text_stream_open(&result);
    while (text.size) {
        const Token token = token_take(&text);
        fwrite(token.text.at, 1, token.text.size, stream);
        Span block = text;
        const Span list = span_is(token.text, "@") ? take_parentheses(&block) : (Span){0};
        if (!list.size || is_plain(list, block))
            continue;
        fwrite(text.at, 1, (size_t)(list.at - 1 - text.at), stream);
        write_made_up_edge(list, stream);
        text = block;
    }
    return text_stream_close(&result);
}

static void add_port(json_t *module, char *name, const char *direction, json_t *bits)
{
    json_object_set_new(json_object_get(module, "ports"), name,
                        json_pack("{s:s, s:O}", "direction", direction, "bits", bits));
    free(name);
}

void edges_cut_out(json_t *module)
{
    size_t number = 0;
    const char *name;
    json_t *cell, *cells = json_object_get(module, "cells");
    void *later;
    json_object_foreach_safe (cells, later, name, cell) {
        if (!module_has_mark(cell, EDGES_MARK))
            continue;
        add_port(module, memory_format(MODULE_OWN_PREFIX "%zu", number), "input",
                 module_pin(cell, "Y"));
        add_port(module, memory_format(MODULE_OWN_PREFIX "%zu" MODULE_EDGES_ENDING, number++),
                 "output", module_pin(cell, "A"));
        json_object_del(cells, name);
    }
}
