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
//   2. the clock becomes 0, and the memories and latches get their first values;
//   3. the registers get theirs, which wakes all that reads them;
//   4. the registers that would have seen an edge in all this are no longer held;
//   5. the inputs become known, so that a reset which is on from the start has its edge.
#define UNTIL(step) "repeat (" #step ") " WAIT ";"

typedef enum {
    STORAGE_NONE,
    STORAGE_PLAIN, // on the rising edge of an input
    STORAGE_LATCH,
    STORAGE_OTHER,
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
    const size_t left = json_array_size(json_object_get(wire, "bits")) - 1;
    fprintf(stream,
            "initial begin bit [%zu:0] known; logic [%zu:0] first; #0 first = top.%s; " WAIT ";",
            left, left, name);
    if (kind == STORAGE_PLAIN || *module_attribute(wire, "init"))
        fprintf(stream, " known = ^first === 1'bx ? top.%s : first;", name);
    if (kind == STORAGE_PLAIN)
        fprintf(stream, " top.%s = 'x; " UNTIL(2) " top.%s = known;", name, name);
    else if (kind == STORAGE_LATCH)
        fprintf(stream, " " WAIT " top.%s = known;", name);
    else
        fprintf(stream,
                " force top.%s = 'x; " UNTIL(2) " force top.%s = known; " WAIT " release top.%s;",
                name, name, name);
    fputs(" end", stream);
    ARRAY_PUSH(*clearings, text_stream_close(&text));
}

static StorageKind kind_of(const FlatModule *flat, const json_t *cell)
{
    const json_t *clock = flat_source(flat, json_array_get(module_pin(cell, "CLK"), 0));
    if (!clock)
        return STORAGE_LATCH;
    const bool rises = module_parameter_is_set(cell, "CLK_POLARITY");
    const char *name;
    json_t *port, *bit;
    size_t position;
    json_object_foreach (json_object_get(flat->module, "ports"), name, port)
        json_array_foreach (json_object_get(port, "bits"), position, bit)
            if (rises && json_equal(bit, clock) && module_port_is(port, "input") &&
                !module_is_own_name(name))
                return STORAGE_PLAIN;
    return STORAGE_OTHER;
}

static void list_registers(json_t *module, Strings *clearings)
{
    FlatModule flat = flat_create(module);
    const char *name;
    json_t *wire, *bit;
    size_t position;
    json_object_foreach (json_object_get(module, "netnames"), name, wire) {
        StorageKind kind = STORAGE_NONE;
        const json_t *last = NULL;
        json_array_foreach (json_object_get(wire, "bits"), position, bit) {
            const json_t *cell = flat_count_drivers(&flat, bit)
                                     ? flat.drivers.items[json_integer_value(bit)].items->cell
                                     : NULL;
            if (cell != last && module_pin(cell, "Q"))
                kind = MAX(kind, kind_of(&flat, cell));
            last = cell;
        }
        if (kind)
            clear_register(clearings, name, wire, kind);
    }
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
                            2) " for (int i = %lld; i < %lld; i++) begin "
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
                2) "\n"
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
