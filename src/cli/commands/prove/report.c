#include "cli/commands/prove/report.h"

#include "cli/console.h"
#include "cli/summary.h"
#include "formats/contents_file.h"
#include "formats/load_options.h"
#include "os/output.h"
#include "synth/columns.h"

#include <inttypes.h>

static bool make_columns(const Proof *proof, Columns *columns, Error *error)
{
    return columns_create(columns, proof->circuit, &proof->protocol.ports, proof->protocol.inputs,
                          error);
}

bool prove_report(const Proof *proof, const CommandLine *line, FILE *stream, Error *error)
{
    const char *circuit = line->operands.items[0], *specification = line->operands.items[1];
    if (proof->verdict == VERDICT_EQUAL) {
        console_print(
            stream,
            "%s equals %s for all inputs, %" PRIu64 " generations apart, at latency %" PRIu64 "\n",
            circuit, specification, proof->protocol.period, protocol_latency(&proof->protocol));
        return true;
    }
    if (proof->verdict == VERDICT_UNDECIDED) {
        console_print(stream, "%s: not decided: %s\n", circuit, proof->reason.message);
        return true;
    }
    TextStream text;
    const bool explained = proof_explain(proof, specification, text_stream_open(&text), error);
    char *lines = text_stream_close(&text);
    console_print(stream, "%s differs from %s\n%s", circuit, specification, lines);
    free(lines);
    return explained;
}

// A bus of 64 bits may not fit Jansson's numbers, which are signed.
static bool print_json_inputs(const Proof *proof, Error *error)
{
    Columns columns;
    const bool listed = make_columns(proof, &columns, error);
    fputs(", \"inputs\": [", stdout);
    for (size_t row = 0; row < proof->expected.count; row++) {
        fputs(row ? ", {" : "{", stdout);
        for (size_t i = 0; i < columns.inputs; i++) {
            fputs(i ? ", " : "", stdout);
            summary_print_json_text(columns.list.items[i].name, stdout);
            printf(": %" PRIu64, columns_value(&columns, i, vectors_at(&proof->expected, row)));
        }
        fputc('}', stdout);
    }
    fputc(']', stdout);
    columns_free(&columns);
    return listed;
}

bool prove_report_json(const Proof *proof, Error *error)
{
    static const char *const verdicts[] = {[VERDICT_UNDECIDED] = "undecided",
                                           [VERDICT_EQUAL] = "equal",
                                           [VERDICT_DIFFERS] = "differs"};
    printf("{\"verdict\": \"%s\"", verdicts[proof->verdict]);
    const bool printed = proof->verdict != VERDICT_DIFFERS || print_json_inputs(proof, error);
    if (proof->verdict == VERDICT_UNDECIDED) {
        fputs(", \"reason\": ", stdout);
        summary_print_json_text(proof->reason.message, stdout);
    }
    fputs("}\n", stdout);
    return printed;
}

static bool is_given(const CommandLine *line, const char *name)
{
    for (size_t i = 0; i < line->options.count; i++)
        if (strcmp(line->options.items[i].option->name, name) == 0)
            return true;
    return false;
}

// A test names files from its own folder.
static void write_option_value(const GivenOption *given, const char *test, FILE *stream)
{
    if (strcmp(given->option->name, "load") != 0) {
        text_write_word(stream, given->text);
        return;
    }
    const char *file = contents_option_file(given->text);
    char *relative = path_relative(test, file);
    char *word = memory_format("%.*s%s", (int)(file - given->text), given->text, relative);
    text_write_word(stream, word);
    free(word);
    free(relative);
}

static void write_circuit_line(const Proof *proof, const CommandLine *line, const char *path,
                               FILE *stream)
{
    path = output_is_in_place(path) ? "here" : path;
    char *relative = path_relative(path, line->operands.items[0]);
    fprintf(stream, "circuit %s", *relative == '-' ? "./" : "");
    text_write_word(stream, relative);
    free(relative);
    for (const GivenOption *given = line->options.items;
         given < line->options.items + line->options.count; given++) {
        const char *name = given->option->name;
        for (const Option *option = load_option_table; option->name; option++) {
            if (option != given->option)
                continue;
            fprintf(stream, given->text ? " --%s " : " --%s", name);
            if (given->text)
                write_option_value(given, path, stream);
        }
    }
    if (is_given(line, "cycle"))
        fprintf(stream, " --timing cycle=%" PRIu64 ",spacing=%" PRIu64, proof->protocol.period,
                proof->protocol.period);
    const bool has_new_ports = is_given(line, "input") || is_given(line, "output-port");
    fputc('\n', stream);
    for (size_t i = 0; i < proof->protocol.ports.count && has_new_ports; i++) {
        const Port *port = &proof->circuit->ports.items[proof->protocol.ports.items[i]];
        fputs("port ", stream);
        text_write_word(stream, port->name);
        fprintf(stream, " %d,%d,%d\n", XYZ(port->at));
    }
}

static void write_latencies(const Proof *proof, FILE *stream)
{
    const Protocol *protocol = &proof->protocol;
    const Range *windows = protocol->windows.items;
    for (size_t i = 0; i < protocol->windows.count; i++) {
        if (i && windows[i].first == windows->first && windows[i].last == windows->last)
            continue;
        const char *name =
            proof->circuit->ports.items[protocol->ports.items[protocol->inputs + i]].name;
        char *word = memory_format(
            windows[i].first == windows[i].last ? "%s%s%" PRIu64 : "%s%s%" PRIu64 "..%" PRIu64,
            i ? name : "", i ? "=" : "", windows[i].first, windows[i].last);
        fputs(i ? " " : "  latency ", stream);
        text_write_word(stream, word);
        free(word);
    }
    fputc('\n', stream);
}

bool prove_write_test(const Proof *proof, const CommandLine *line, uint64_t saved, const char *path,
                      Error *error)
{
    TextStream text;
    FILE *stream = text_stream_open(&text);
    fputs(PROVE_TEST_MARK "\n", stream);
    write_circuit_line(proof, line, path, stream);
    fputs("\ntable it gives the specified outputs\n", stream);
    if (proof->circuit->generation != saved)
        fprintf(stream, "  run %" PRIu64 "\n", proof->circuit->generation - saved);
    // What the circuit records is not repeated, so that the test also suits the next build.
    const Timing *timing = &proof->circuit->timing;
    if (!timing->of[TIMING_LATENCY] || is_given(line, "latency"))
        write_latencies(proof, stream);
    if (timing->of[TIMING_SPACING] || timing->of[TIMING_CYCLE])
        fputs("  every spacing\n", stream);
    else
        fprintf(stream, "  every %" PRIu64 "\n", proof->protocol.period);
    Columns columns;
    bool written = make_columns(proof, &columns, error);
    if (written)
        columns_write(&columns, &proof->expected, proof->wrong_row + 1, stream);
    columns_free(&columns);
    char *content = text_stream_close(&text);
    written = written && output_write_file(path, span_of(content), error);
    free(content);
    return written;
}
