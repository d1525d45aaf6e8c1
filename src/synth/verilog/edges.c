#include "synth/verilog/edges.h"

#include "synth/verilog/flat.h"
#include "synth/verilog/tokens.h"

#define EDGES_MARK "wwsim_edges"

static bool is_edge(Token token)
{
    return span_is(token.text, "posedge") || span_is(token.text, "negedge");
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
    return span_is(token.text, "if") ? token_take_group(&block, "(", ")") : (Span){block.at, 0};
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

// The edge of a vector is that of its lowest bit.
static void write_made_up_edge(Span list, FILE *stream)
{
    fputs("(posedge &(* " EDGES_MARK " *){", stream);
    while (list.size) {
        const Token token = token_take(&list);
        if (is_edge(token))
            fputs(span_is(token.text, "negedge") ? "!((" : "|((", stream);
        else if (span_is(token.text, "or") || span_is(token.text, ","))
            fputs(") & 1'b1),", stream);
        else
            fwrite(token.text.at, 1, token.text.size, stream);
    }
    fputs(") & 1'b1)})", stream);
}

char *edges_rewrite(Span text, bool trusts_none)
{
    TextStream result;
    FILE *stream = text_stream_open(&result);
    while (text.size) {
        const Token token = token_take(&text);
        fwrite(token.text.at, 1, token.text.size, stream);
        Span block = text;
        const Span list = span_is(token.text, "@") ? token_take_group(&block, "(", ")") : (Span){0};
        if (!list.size || is_plain(list, trusts_none ? span_of("") : block))
            continue;
        fwrite(text.at, 1, (size_t)(list.at - 1 - text.at), stream);
        write_made_up_edge(list, stream);
        text = block;
    }
    return text_stream_close(&result);
}

static void add_ports(json_t *module, json_t *made_up, json_t *edges)
{
    char *name =
        memory_format(MODULE_OWN_PREFIX "%zu", json_object_size(json_object_get(module, "ports")));
    char *partner = memory_format("%s" MODULE_EDGES_ENDING, name);
    module_add_port(module, name, "input", made_up);
    module_add_port(module, partner, "output", edges);
    free(name);
    free(partner);
}

// A bit that is 1 while the pin is active.
static json_t *active_level(FlatModule *flat, const json_t *cell, const char *pin,
                            const char *polarity)
{
    if (module_parameter_is_set(cell, polarity))
        return json_copy(json_array_get(module_pin(cell, pin), 0));
    json_t *inverse = flat_add_bit(flat);
    flat_add_gate(flat, "$not", json_deep_copy(module_pin(cell, pin)), json_integer_value(inverse));
    return inverse;
}

// A reset to a value that is not constant is such a block too. Yosys's optimiser also loses the
// logic before that kind of flip-flop, so it becomes a plain one.
static void restate_load(FlatModule *flat, json_t *cell)
{
    json_t *load = json_pack("[o]", active_level(flat, cell, "ALOAD", "ALOAD_POLARITY"));
    json_t *edges = json_pack("[o, o]", active_level(flat, cell, "CLK", "CLK_POLARITY"),
                              json_copy(json_array_get(load, 0)));
    json_t *made_up = json_pack("[o]", flat_add_bit(flat)), *data = json_array();
    while (json_array_size(data) < json_array_size(module_pin(cell, "Q")))
        json_array_append_new(data, flat_add_bit(flat));
    char *name = memory_format("$wwsim$load$%zu", flat->drivers.count);
    json_object_set_new(
        json_object_get(flat->module, "cells"), name,
        module_make_multiplexer(load, module_pin(cell, "AD"), module_pin(cell, "D"), data));
    add_ports(flat->module, made_up, edges);
    json_object_update_new(cell, json_pack("{s:s, s:{s:I, s:i}, s:{s:o, s:o, s:O}}", "type", "$dff",
                                           "parameters", "WIDTH", (json_int_t)json_array_size(data),
                                           "CLK_POLARITY", 1, "connections", "CLK",
                                           json_deep_copy(made_up), "D", json_deep_copy(data), "Q",
                                           module_pin(cell, "Q")));
    free(name);
    json_decref(load);
    json_decref(edges);
    json_decref(made_up);
    json_decref(data);
}

void edges_cut_out(json_t *module)
{
    const char *name;
    json_t *cell, *cells = json_object_get(module, "cells"), *loads = json_array();
    void *later;
    json_object_foreach_safe (cells, later, name, cell) {
        if (module_cell_is(cell, "$aldff"))
            json_array_append(loads, cell);
        if (!module_has_mark(cell, EDGES_MARK))
            continue;
        add_ports(module, module_pin(cell, "Y"), module_pin(cell, "A"));
        json_object_del(cells, name);
    }
    FlatModule flat = json_array_size(loads) ? flat_create(module) : (FlatModule){0};
    for (size_t i = 0; i < json_array_size(loads); i++)
        restate_load(&flat, json_array_get(loads, i));
    flat_free(&flat);
    json_decref(loads);
}
