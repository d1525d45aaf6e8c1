#include "cli/commands/build/making.h"
#include "cli/commands/build/outputs.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "os/clock.h"
#include "synth/open.h"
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

static void print_survival(const Survival *survival, uint64_t cells)
{
    fprintf(stderr,
            "none of its %zu cuts changes an output in %zu rows; %zu of %zu hits of radius 1 away "
            "from the ports do\n",
            survival->cuts, survival->rows, survival->fatal_hits, survival->hits);
    if (survival->plain_cells)
        fprintf(stderr, "surviving takes %.1f times the %" PRIu64 " cells of the plain circuit\n",
                (double)cells / (double)survival->plain_cells, survival->plain_cells);
}

static json_t *survival_json(const Survival *survival)
{
    return json_pack("{s:I, s:I, s:I, s:I, s:o}", "rows", (json_int_t)survival->rows, "cuts",
                     (json_int_t)survival->cuts, "hits", (json_int_t)survival->hits, "fatal_hits",
                     (json_int_t)survival->fatal_hits, "plain_cells",
                     survival->plain_cells ? json_integer((json_int_t)survival->plain_cells)
                                           : json_null());
}

static void report(const BuildArguments *arguments, SourceKind kind, const Product *product,
                   const Survival *survival, double seconds)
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
        if (arguments->survives)
            json_object_set_new(json, "survival", survival_json(survival));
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
        if (arguments->survives)
            print_survival(survival, cells);
        if (!arguments->outputs.count)
            console_note("the circuit was not saved; -o FILE does that");
    }
}

static bool build(BuildOutputs *outputs, const Strings *sources, Error *error)
{
    const double start = clock_seconds();
    Product product = {true, outputs->arguments->quiet ? NULL : show_progress, &(Progress){0},
                       product_verify};
    const BuildArguments *arguments = outputs->arguments;
    Survival survival = {0};
    if (source_kind(sources->items[0]) != SOURCE_DESIGN)
        show_activity(arguments, "synthesising");
    bool built = making_build(arguments, sources, &product, &survival, error) &&
                 build_outputs_protect(outputs, &product.files_read, error);
    console_warn_all(&product.warnings);
    show_activity(outputs->arguments, "checking");
    built = built && product_verify(&product, clock_seconds() - start, error);
    if (built && arguments->survives) {
        show_activity(arguments, "cutting each cell");
        built = making_show_survival(&product, arguments->quiet, &survival, error);
    }
    console_status(NULL);
    built = built && build_outputs_write(outputs, &product, error);
    if (built)
        report(outputs->arguments,
               arguments->survives ? SOURCE_NETLIST : source_kind(sources->items[0]), &product,
               &survival, clock_seconds() - start);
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

static const Option fitting_options[] = {
    {"inside", 0, "FILE", "lay it out in the hollow of this file's scenery, which it keeps",
     option_text, FIELD(inside)},
    {"at", 0, "PORT=X,Y,Z", "where a port is; repeatable", option_texts, FIELD(places)},
    {"survive", 0, NULL, "let no single cut change any output", option_flag, FIELD(survives)},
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
                                    {"Hulls and hits", fitting_options, 0},
                                    {"Limits", build_options, 0},
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim build multiplexer.wwd -o mux.vox", "Place a design's parts, and wire them."},
            {"wwsim build compact-multiplier.v --param WIDTH=4 -o m.vox --test m.wwtest",
             "Compile Verilog, and keep the check as a test."},
            {"wwsim build scout.v --inside scout.vox --survive -o mine.vox",
             "Fit it into a hull, so that no single cut changes an output."},
            {0},
        },
    .arguments_size = sizeof(BuildArguments),
    .run = execute,
};
