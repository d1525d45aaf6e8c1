#include "cli/commands/build/outputs.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "os/clock.h"
#include "synth/open.h"
#include "synth/verilog/verilog.h"
#include "verify/proof/built.h"

#include <inttypes.h>

static void show_progress(void *context, size_t done, size_t total)
{
    Progress *progress = context;
    if (!progress->unit)
        *progress = progress_start("gate", 0, total, false);
    progress_update(progress, done);
}

static void show_activity(const BuildArguments *arguments, const char *activity)
{
    if (progress_is_shown(arguments->quiet))
        console_status(activity);
}

static bool make_product(const BuildArguments *arguments, const Strings *sources, Product *product,
                         Error *error)
{
    if (source_kind(sources->items[0]) == SOURCE_DESIGN)
        return open_design(sources->items[0], product, error);
    VerilogSources verilog = arguments->verilog;
    verilog.files = sources;
    show_activity(arguments, "synthesising");
    return verilog_build(&verilog, product, error);
}

static const char *basis_of_check(SourceKind kind)
{
    return kind == SOURCE_DESIGN ? "parts" : "netlist";
}

static void print_checks(SourceKind kind, const Product *product)
{
    const bool is_proved = product->is_proved;
    fprintf(stderr, is_proved ? "proved equal to its %s" : "checked against its %s",
            basis_of_check(kind));
    if (product->is_compared)
        fputs(is_proved ? ", which was checked against Icarus Verilog's run of the source"
                        : ", and against Icarus Verilog's run of the source",
              stderr);
    if (product->not_compared) {
        char *reason = text_printable(span_of(product->not_compared));
        fprintf(stderr, ", but not %sagainst Icarus Verilog, %s", is_proved ? "checked " : "",
                reason);
        free(reason);
    }
    fputc('\n', stderr);
    if (product->not_proved)
        console_note("it was run on %zu rows and not proved, since %s",
                     product->check.vectors.count, product->not_proved);
}

static void report(const BuildArguments *arguments, SourceKind kind, const Product *product,
                   double seconds)
{
    const Circuit *circuit = product->circuit;
    const uint64_t cells = census_wire(circuit_census(circuit));
    if (arguments->json) {
        json_t *json =
            json_pack("{s:o, s:I, s:I, s:I}", "size", summary_json_position(circuit->size), "cells",
                      (json_int_t)cells, "gates", (json_int_t)product->gates, "registers",
                      (json_int_t)product->registers);
        json_object_update_new(json, summary_json_timing(&circuit->timing));
        json_object_set_new(
            json, "checks",
            json_pack("[s, s*]", basis_of_check(kind), product->is_compared ? "icarus" : NULL));
        json_object_set_new(json, "proved", json_boolean(product->is_proved));
        json_object_set_new(json, "seconds", json_real(seconds));
        summary_print_json(json, stdout);
    } else if (!arguments->quiet) {
        fprintf(stderr, "%dx%dx%d, %" PRIu64 " cells, %" PRIu64 " gate%s", XYZ(circuit->size),
                cells, product->gates, text_plural(product->gates));
        if (product->registers)
            fprintf(stderr, ", %" PRIu64 " register%s", product->registers,
                    text_plural(product->registers));
        if (timing_is_recorded(&circuit->timing))
            fputc(';', stderr);
        timing_write(&circuit->timing, ' ', stderr);
        fputc('\n', stderr);
        print_checks(kind, product);
        if (!arguments->outputs.count)
            console_note("the circuit was not saved; -o FILE does that");
    }
}

static bool build(BuildOutputs *outputs, const Strings *sources, Error *error)
{
    const double start = clock_seconds();
    Product product = {true, outputs->arguments->quiet ? NULL : show_progress, &(Progress){0},
                       product_verify};
    bool built = make_product(outputs->arguments, sources, &product, error) &&
                 build_outputs_protect(outputs, &product.files_read, error);
    console_warn_all(&product.warnings);
    show_activity(outputs->arguments, "checking");
    built = built && product_verify(&product, clock_seconds() - start, error);
    console_status(NULL);
    built = built && build_outputs_write(outputs, &product, error);
    if (built)
        report(outputs->arguments, source_kind(sources->items[0]), &product,
               clock_seconds() - start);
    product_free(&product);
    return built;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const Strings *sources = &line->operands;
    const char *design = source_kind(sources->items[0]) == SOURCE_DESIGN ? sources->items[0] : NULL;
    BuildOutputs outputs = {0};
    Error error;
    const bool done =
        verilog_check_sources(&((BuildArguments *)context)->verilog, sources, "build", &error) &&
        build_outputs_plan(&outputs, context, sources, design, &error) &&
        build(&outputs, sources, &error);
    build_outputs_free(&outputs);
    return done ? EXIT_DONE : console_fail(&error);
}

#define FIELD(name) offsetof(BuildArguments, name)

static const Option output_options[] = {
    {"output", 'o', "FILE", "write the circuit; repeatable", option_texts, FIELD(outputs)},
    {"format", 0, FORMATS_WRITTEN, "the format of an output that has no extension (default ww)",
     option_text, FIELD(format)},
    {"test", 0, "FILE", "also write the .wwtest with which the build checked itself", option_text,
     FIELD(test)},
    {"signal", 0, "NAME", "keep this wire's name, as each register's is; takes *; repeatable",
     option_texts, FIELD(verilog.signals)},
    {"json", 0, NULL, "print one JSON object", option_flag, FIELD(json)},
    {"quiet", 'q', NULL, "print no progress and no summary", option_flag, FIELD(quiet)},
    {0},
};

static const Option build_options[] = {
    {"seconds", 0, "N", "how long Yosys may take to elaborate (default 10, more for long files)",
     option_seconds, FIELD(verilog.seconds)},
    {0},
};

const Command command_build = {
    .name = "build",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Make a circuit from a design or from Verilog, and check it",
    .groups = (const OptionGroup[]){{"Output", output_options, 0},
                                    {"Verilog", source_options, FIELD(verilog)},
                                    {"Limits", build_options, 0},
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim build multiplexer.wwd -o mux.vox", "Place a design's parts, and wire them."},
            {"wwsim build compact-multiplier.v --param WIDTH=4 -o m.vox --test m.wwtest",
             "Compile Verilog, and keep the check as a test."},
            {0},
        },
    .arguments_size = sizeof(BuildArguments),
    .run = execute,
};
