#include "synth/verilog/test_bench.h"

#include "synth/verilog/module.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/tokens.h"

// Longer than any delay that a design is likely to hold.
#define WAIT "#1000000"

static bool is_plain_path(const char *name)
{
    return *name != '$' &&
           span_only(span_of(name),
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]");
}

// A register passes through x, which wakes the logic that reads it: in SystemVerilog a first value
// does not. One whose name cannot be written gets an empty line.
static void clear_register(Strings *clearings, const char *name, size_t width)
{
    if (is_plain_path(name))
        strings_add(clearings,
                    "initial begin bit [%zu:0] known; " WAIT " known = top.%s; top.%s = 'x; " WAIT
                    " top.%s = known; end",
                    width - 1, name, name, name);
    else if (!strchr(name, '$'))
        strings_add(clearings, "%s", "");
}

static void list_registers(const json_t *module, Strings *clearings)
{
    Map stored = {0};
    const char *name;
    json_t *item, *bit;
    size_t position;
    json_object_foreach (json_object_get(module, "cells"), name, item)
        json_array_foreach (module_pin(item, "Q"), position, bit)
            map_put(&stored, (uint64_t)json_integer_value(bit), 1);
    json_object_foreach (json_object_get(module, "netnames"), name, item) {
        const json_t *bits = json_object_get(item, "bits");
        bool is_register = false;
        json_array_foreach (bits, position, bit)
            is_register |= map_get(&stored, (uint64_t)json_integer_value(bit)) != 0;
        if (is_register)
            clear_register(clearings, name, json_array_size(bits));
    }
    map_free(&stored);
}

// Assigned to a variable with two states, an x becomes 0 and the other bits stay.
Strings test_bench_list_clearings(const TestBench *bench)
{
    Strings clearings = {0};
    list_registers(bench->elaborated, &clearings);
    const char *name;
    json_t *memory;
    json_object_foreach (json_object_get(bench->elaborated, "memories"), name, memory) {
        const json_int_t first = module_number(memory, "start_offset");
        if (is_plain_path(name))
            strings_add(&clearings,
                        "initial " WAIT " for (int i = %lld; i < %lld; i++) begin "
                        "bit [%lld:0] known; known = top.%s[i]; top.%s[i] = known; end",
                        first, first + module_number(memory, "size"),
                        module_number(memory, "width") - 1, name, name);
        else
            strings_add(&clearings, "%s", "");
    }
    return clearings;
}

char *test_bench_write_design(const TestBench *bench)
{
    TextStream stream;
    fprintf(text_stream_open(&stream), "`begin_keywords \"%s\"\n",
            bench->design->is_system_verilog ? "1800-2012" : "1364-2005");
    for (Span rest = span_of(bench->design->text); rest.size;) {
        const Token token = token_take(&rest);
        if (token.kind != TOKEN_FILE_PUSH && token.kind != TOKEN_FILE_POP)
            fwrite(token.text.at, 1, token.text.size, stream.stream);
    }
    fputs("\n`end_keywords\n", stream.stream);
    return text_stream_close(&stream);
}

static void write_connections(const TopModule *top, FILE *stream)
{
    for (size_t i = 0; i < top->ports.count; i++) {
        const SourcePort *port = &top->ports.items[i];
        fprintf(stream, "%s.\\%s (", i ? ",\n" : "(", port->name);
        for (size_t place = 0; place < port->bits.count; place++) {
            fputs(place ? ", " : "{", stream);
            if (port->bits.items[place] == BIT_OF_CLOCK)
                fputs("clock", stream);
            else
                fprintf(stream, "%s[%u]", port->is_input ? "in" : "out", port->bits.items[place]);
        }
        fputs("})", stream);
    }
    fputs(");\n", stream);
}

// The inputs are unknown at first, so that a reset which is on from the start has its edge.
char *test_bench_write(const TestBench *bench, const Strings *clearings, size_t rows,
                       const char *inputs, const char *outputs)
{
    const TopModule *top = bench->top;
    TextStream text;
    FILE *stream = text_stream_open(&text);
    fputs("module " BENCH_MODULE "; ", stream);
    for (size_t i = 0; i < clearings->count; i++)
        fprintf(stream, "%s\n", clearings->items[i]);
    fprintf(stream,
            "reg [0:%zu] rows [0:%zu], in; wire [0:%zu] out; reg clock = %d; integer file;\n",
            top->logic.inputs.count, rows - 1, top->logic.outputs.count - 1, top->clock_falls);
    preamble_write_instance(stream, bench->top_name, &bench->design->parameters);
    write_connections(top, stream);
    fprintf(stream,
            "initial begin\n"
            "  $readmemb(\"%s\", rows); file = $fopen(\"%s\", \"w\");\n"
            "  repeat (2) " WAIT ";\n"
            "  for (int row = 0; row < %zu; row++) begin\n"
            "    " WAIT " in = rows[row];\n"
            "    " WAIT " $fdisplay(file, \"%%b\", out);\n"
            "    repeat (2) " WAIT " clock = !clock;\n"
            "  end\n"
            "  $finish;\n"
            "end endmodule\n",
            inputs, outputs, rows);
    return text_stream_close(&text);
}
