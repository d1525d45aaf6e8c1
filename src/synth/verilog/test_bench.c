#include "synth/verilog/test_bench.h"

#include "synth/verilog/flat.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/tokens.h"

// Longer than any delay that a design is likely to hold.
#define WAIT "#1000000"

// A simulator sees edges where its values first become known, and a circuit has no such time. So
// the bench begins with these steps, one WAIT apart:
//
//   1. the registers' first values are noted, and they become x;
//   2. the clock becomes 0, and the latches get their first values;
//   3. the registers that clocks are made from get theirs, and are held at them;
//   4. the others, which may have seen those edges, become x again;
//   5. the memories get their first values, and nothing is held any more;
//   6. the other registers get theirs, which wakes all that reads them;
//   7. the inputs become known. So a reset that is on from the start has its edge in this step or
//   the last.
#define UNTIL(step) "repeat (" #step ") " WAIT ";"

typedef enum {
    STORAGE_NONE,
    STORAGE_REGISTER,
    STORAGE_CLOCK_SOURCE,
    STORAGE_LATCH,
} StorageKind;

static bool is_plain_path(const char *name)
{
    return *name != '$' &&
           span_only(span_of(name),
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]");
}

// An edge at time 0 may already have changed a register by step 1, so it is read before that too.
// One whose name cannot be written gets an empty line.
static void clear_register(Strings *clearings, const char *name, const json_t *wire,
                           StorageKind kind)
{
    if (!is_plain_path(name)) {
        if (!strchr(name, '$'))
            strings_add(clearings, "%s", "");
        return;
    }
    TextStream text;
    FILE *stream = text_stream_open(&text);
    const size_t left = json_array_size(module_bits(wire)) - 1;
    fprintf(stream,
            "initial begin bit [%zu:0] known; logic [%zu:0] first; #0 first = top.%s; " WAIT ";",
            left, left, name);
    fputs(" known = first;", stream);
    if (*module_attribute(wire, "init"))
        fprintf(stream, " if (^first === 1'bx) known = top.%s;", name);
    if (kind == STORAGE_REGISTER)
        fprintf(stream, " top.%s = 'x; " UNTIL(3) " top.%s = 'x; " UNTIL(2) " top.%s = known;",
                name, name, name);
    else if (kind == STORAGE_LATCH)
        fprintf(stream, " " WAIT " top.%s = known;", name);
    else
        fprintf(
            stream,
            " force top.%s = 'x; " UNTIL(2) " force top.%s = known; " UNTIL(2) " release top.%s;",
            name, name, name);
    fputs(" end", stream);
    ARRAY_PUSH(*clearings, text_stream_close(&text));
}

static const json_t *driving_cell(const FlatModule *flat, const json_t *bit)
{
    return flat_count_drivers(flat, bit) ? flat->drivers.items[json_integer_value(bit)].items->cell
                                         : NULL;
}

// The clock of each flip-flop and memory. Of a made-up edge that is its first operand.
static json_t *list_clocks(const json_t *module)
{
    json_t *clocks = json_array(), *item;
    const char *name;
    json_object_foreach (json_object_get(module, "cells"), name, item)
        json_array_append(clocks, json_array_get(module_pin(item, "CLK"), 0));
    json_object_foreach (json_object_get(module, "ports"), name, item)
        if (module_is_own_name(name) && strstr(name, MODULE_EDGES_ENDING))
            json_array_append(clocks, json_array_get(module_bits(item), 0));
    return clocks;
}

// The bits from which a clock is made through gates alone.
static Map find_clock_sources(const FlatModule *flat)
{
    Map seen = {0};
    json_t *queue = list_clocks(flat->module), *bits;
    for (size_t next = 0; next < json_array_size(queue); next++) {
        const json_t *bit = json_array_get(queue, next), *cell = driving_cell(flat, bit);
        if (!cell || map_get(&seen, (uint64_t)json_integer_value(bit)))
            continue;
        map_put(&seen, (uint64_t)json_integer_value(bit), 1);
        const char *pin;
        json_object_foreach (json_object_get(cell, "connections"), pin, bits)
            if (module_pin_is_input(cell, pin) && !module_pin(cell, "Q"))
                json_array_extend(queue, bits);
    }
    json_decref(queue);
    return seen;
}

static void list_registers(json_t *module, Strings *clearings)
{
    FlatModule flat = flat_create(module);
    Map sources = find_clock_sources(&flat);
    const char *name;
    json_t *wire, *bit;
    size_t position;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        const StorageKind clocked =
            module_has_any_bit(wire, &sources) ? STORAGE_CLOCK_SOURCE : STORAGE_REGISTER;
        StorageKind kind = STORAGE_NONE;
        json_array_foreach (module_bits(wire), position, bit) {
            const json_t *cell = driving_cell(&flat, bit);
            if (module_pin(cell, "Q"))
                kind = module_pin(cell, "CLK") ? clocked : STORAGE_LATCH;
        }
        if (kind)
            clear_register(clearings, name, wire, kind);
    }
    map_free(&sources);
    flat_free(&flat);
}

// Where two drivers of a bus disagree, a simulator has x and the circuit has 1.
static void list_buses(const json_t *module, Strings *clearings)
{
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        if (!module_has_mark(wire, MODULE_BUS_MARK) || !module_is_source_name(name))
            continue;
        if (is_plain_path(name))
            strings_add(clearings,
                        "assign (weak0, weak1) top.%s = 0; always @(settled) if (^top.%s === 1'bx) "
                        "clash = 1;",
                        name, name);
        else
            strings_add(clearings, "%s", "");
    }
}

// Assigned to a variable with two states, an x becomes 0 and the other bits stay.
Strings test_bench_list_clearings(const TestBench *bench)
{
    Strings clearings = {0};
    list_registers(bench->elaborated, &clearings);
    list_buses(bench->elaborated, &clearings);
    const char *name;
    json_t *memory;
    json_object_foreach (json_object_get(bench->elaborated, "memories"), name, memory) {
        const json_int_t first = module_number(memory, "start_offset");
        if (is_plain_path(name))
            strings_add(&clearings,
                        "initial begin " UNTIL(
                            5) " for (int i = %lld; i < %lld; i++) begin "
                               "bit [%lld:0] known; known = top.%s[i]; top.%s[i] = known; end end",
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

char *test_bench_write(const TestBench *bench, const Strings *clearings, size_t rows,
                       const char *inputs, const char *outputs)
{
    const TopModule *top = bench->top;
    TextStream text;
    FILE *stream = text_stream_open(&text);
    fputs("module " BENCH_MODULE "; event settled; reg clash = 0; ", stream);
    for (size_t i = 0; i < clearings->count; i++)
        fprintf(stream, "%s\n", clearings->items[i]);
    fprintf(stream, "reg [0:%zu] rows [0:%zu], in; wire [0:%zu] out; reg clock; integer file;\n",
            top->logic.inputs.count, rows - 1, top->logic.outputs.count - 1);
    preamble_write_instance(stream, bench->top_name, &bench->design->parameters);
    write_connections(top, stream);
    fprintf(stream,
            "initial begin\n"
            "  $readmemb(\"%s\", rows); file = $fopen(\"%s\", \"w\");\n"
            "  " UNTIL(2) " clock = 0; " UNTIL(
                4) "\n"
                   "  for (int row = 0; row < %zu; row++) begin\n"
                   "    " WAIT " in = rows[row];\n"
                   "    " WAIT " -> settled;\n"
                   "    " WAIT " $fdisplay(file, \"%%b%%b\", clash, out); clash = 0;\n"
                   "    repeat (2) begin clock = !clock; " WAIT " -> settled; " WAIT "; end\n"
                   "  end\n"
                   "  $finish;\n"
                   "end endmodule\n",
            inputs, outputs, rows);
    return text_stream_close(&text);
}
