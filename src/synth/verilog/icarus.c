#include "synth/verilog/icarus.h"

#include "base/parse.h"
#include "synth/vectors.h"
#include "synth/verilog/module.h"

enum {
    MOST_ROWS = 4096,
    LEAST_ROWS = 64,
    CHECKED_SIGNALS = 20 * 1000 * 1000, // times rows
    MOST_SECONDS = 60,
    MOST_ATTEMPTS = 3,
    MOST_SHOWN_INPUTS = 8,
};

typedef struct {
    const TestBench *bench;
    Vectors vectors;
    Inherited design, inputs, program, outputs;
    bool starts_unknown; // some register could not be made 0
    Product *product;
    Error *error;
} Comparison;

static bool create_file(Inherited *file, char *text, Error *error)
{
    const bool created = inherited_create(file, span_of(text), error);
    free(text);
    return created;
}

// Each row has a spare digit, since there may be no input.
static char *write_inputs(const Vectors *vectors)
{
    TextStream text;
    FILE *stream = text_stream_open(&text);
    for (size_t row = 0; row < vectors->count; row++) {
        for (size_t i = 0; i < vectors->inputs; i++)
            fputc('0' + vectors_at(vectors, row)[i], stream);
        fputs("0\n", stream);
    }
    return text_stream_close(&text);
}

static void give_up(const Comparison *comparison, const ProcessResult *process)
{
    Span printed = span_trim(bytes_span(&process->printed));
    Span complaint = span_take_until(&printed, "\n");
    // The place is in a text that the user has not seen.
    if (span_starts(complaint, INHERITED_FOLDER))
        span_take_until(&complaint, ": ");
    char **reason = &comparison->product->not_compared;
    if (process->missing)
        *reason = memory_format("which is not installed");
    else if (process->timed_out)
        *reason = memory_format("which took over %d seconds", MOST_SECONDS);
    else
        *reason = memory_format("which cannot run the source (%.*s)", SHOW(complaint));
}

static bool run_tool(const char *const *words, ProcessResult *process)
{
    return process_run(words, (ProcessLimits){MOST_SECONDS}, process, &(Error){0}) &&
           process->succeeded;
}

// Yosys and Icarus do not always give a register the same name. Returns how many were dropped.
static size_t drop_refused_clearings(Strings *clearings, const char *bench, Span complaints)
{
    size_t dropped = 0;
    for (Lines lines = lines_of(complaints); lines_next(&lines);) {
        Span rest = lines.line;
        uint64_t line;
        if (span_is(span_take_until(&rest, ":"), bench) &&
            parse_digits(span_take_until(&rest, ":"), 10, &line) && line - 1 < clearings->count) {
            *clearings->items[line - 1] = '\0';
            dropped++;
        }
    }
    return dropped;
}

static bool compile(Comparison *comparison)
{
    Strings clearings = test_bench_list_clearings(comparison->bench);
    bool created = true, is_over = false;
    for (int32_t attempt = 1; created && !is_over; attempt++) {
        Inherited bench = {0};
        ProcessResult process = {0};
        created =
            create_file(&bench,
                        test_bench_write(comparison->bench, &clearings, comparison->vectors.count,
                                         comparison->inputs.path, comparison->outputs.path),
                        comparison->error);
        is_over = !created || run_tool((const char *[]){"iverilog", "-g2012", "-s", BENCH_MODULE,
                                                        "-o", comparison->program.path,
                                                        comparison->design.path, bench.path, NULL},
                                       &process);
        if (!is_over &&
            (attempt == MOST_ATTEMPTS ||
             !drop_refused_clearings(&clearings, bench.path, bytes_span(&process.printed)))) {
            give_up(comparison, &process);
            is_over = true;
        }
        ARRAY_FREE(process.printed);
        inherited_close(&bench);
    }
    for (size_t i = 0; i < clearings.count; i++)
        comparison->starts_unknown |= !*clearings.items[i];
    strings_free(&clearings);
    return created;
}

static void simulate(const Comparison *comparison)
{
    ProcessResult process;
    // With -none, a $dumpfile in the design writes nothing.
    if (!run_tool((const char *[]){"vvp", "-n", comparison->program.path, "-none", NULL}, &process))
        give_up(comparison, &process);
    ARRAY_FREE(process.printed);
}

static char *describe_inputs(const TopModule *top, const bool *bits)
{
    TextStream text;
    FILE *stream = text_stream_open(&text);
    size_t shown = 0;
    for (size_t i = 0; i < top->ports.count && shown < MOST_SHOWN_INPUTS; i++) {
        const SourcePort *port = &top->ports.items[i];
        if (!port->is_input || (port->bits.count == 1 && port->bits.items[0] == BIT_OF_CLOCK))
            continue;
        fprintf(stream, "%s %s=%s", shown++ ? "" : " with", port->name,
                port->bits.count > 1 ? "0b" : "");
        for (size_t place = 0; place < port->bits.count; place++)
            fputc('0' + (port->bits.items[place] != BIT_OF_CLOCK && bits[port->bits.items[place]]),
                  stream);
    }
    return text_stream_close(&text);
}

static Description locate_output(const TestBench *bench, uint32_t output)
{
    for (size_t i = 0; i < bench->top->ports.count; i++) {
        const SourcePort *port = &bench->top->ports.items[i];
        for (size_t place = 0; place < port->bits.count && !port->is_input; place++)
            if (port->bits.items[place] == output)
                return module_locate(module_wire(bench->elaborated, port->name));
    }
    return module_locate(bench->elaborated);
}

// A simulator takes the `else` of an unknown condition, so an x can make outputs differ.
static bool judge_difference(const Comparison *comparison, size_t row, uint32_t output)
{
    if (comparison->starts_unknown) {
        comparison->product->is_compared = false;
        comparison->product->not_compared =
            memory_format("in which a register with no first value stays unknown");
        return true;
    }
    const TopModule *top = comparison->bench->top;
    const bool *bits = vectors_at(&comparison->vectors, row);
    const bool synthesised = bits[comparison->vectors.inputs + output];
    char *inputs = describe_inputs(top, bits);
    error_set(
        comparison->error, ERROR_INPUT,
        "%s'%s' is %d in Icarus Verilog but %d after synthesis, at step %zu%s. Look for a "
        "case with no default, a race between blocking assignments or with a reset, a delay, an "
        "index out of range, or an x. If Icarus is wrong, --no-icarus builds what Yosys made",
        locate_output(comparison->bench, output).text, top->logic.output_names.items[output],
        !synthesised, synthesised, row, inputs);
    free(inputs);
    return false;
}

static bool stop_at_clash(Product *product, size_t row)
{
    product->is_compared &= row >= LEAST_ROWS;
    if (!product->is_compared)
        product->not_compared =
            memory_format("beyond step %zu, at which the drivers of a bus clash", row);
    return true;
}

// Where Icarus has x, any value is right. After a clash on a bus it may have stored a wrong one.
static bool compare_outputs(const Comparison *comparison, Span text)
{
    const Vectors *vectors = &comparison->vectors;
    for (Lines lines = lines_of(text); lines.number < vectors->count && lines_next(&lines);) {
        const bool *outputs = vectors_at(vectors, lines.number - 1) + vectors->inputs;
        const bool clashes = !span_take_prefix(&lines.line, "0");
        if (clashes && logic_has_state(&comparison->bench->top->logic))
            return stop_at_clash(comparison->product, lines.number - 1);
        for (uint32_t i = 0; !clashes && i < MIN(lines.line.size, vectors->outputs); i++) {
            if (lines.line.at[i] == '0' + !outputs[i])
                return judge_difference(comparison, lines.number - 1, i);
            comparison->product->is_compared |= lines.line.at[i] == '0' + outputs[i];
        }
    }
    if (!comparison->product->is_compared)
        comparison->product->not_compared = memory_format("in which every output stays unknown");
    return true;
}

static bool compare(Comparison *comparison)
{
    Error *error = comparison->error;
    if (!create_file(&comparison->design, test_bench_write_design(comparison->bench), error) ||
        !create_file(&comparison->inputs, write_inputs(&comparison->vectors), error) ||
        !inherited_create(&comparison->program, span_of(""), error) ||
        !inherited_create(&comparison->outputs, span_of(""), error) || !compile(comparison))
        return false;
    if (!comparison->product->not_compared)
        simulate(comparison);
    if (comparison->product->not_compared)
        return true;
    Bytes text = {0};
    const bool agree = file_read(comparison->outputs.path, &text, error) &&
                       compare_outputs(comparison, bytes_span(&text));
    ARRAY_FREE(text);
    return agree;
}

bool icarus_compare(const TestBench *bench, Product *product, Error *error)
{
    Comparison comparison = {bench, .product = product, .error = error};
    const size_t most =
        MIN(MAX(CHECKED_SIGNALS / bench->top->logic.nodes.count, LEAST_ROWS), MOST_ROWS);
    // The source may remember what the netlist does not, so the order of the rows matters.
    const bool agree =
        vectors_of_logic(&bench->top->logic, most, true, &comparison.vectors, error) &&
        compare(&comparison);
    vectors_free(&comparison.vectors);
    inherited_close(&comparison.design);
    inherited_close(&comparison.inputs);
    inherited_close(&comparison.program);
    inherited_close(&comparison.outputs);
    return agree;
}
