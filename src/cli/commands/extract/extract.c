#include "circuit/ports.h"
#include "cli/commands/extract/report.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/options/protocol.h"
#include "cli/summary.h"
#include "extract/verilog_text.h"
#include "logic/aiger.h"
#include "logic/copy.h"
#include "os/clock.h"
#include "os/output.h"
#include "synth/open.h"
#include "verify/proof/certain.h"
#include "verify/proof/directions.h"
#include "verify/proof/pieces.h"
#include "verify/proof/prove.h"
#include "verify/proof/survey.h"

typedef struct {
    LoadOptions loading;
    ProtocolArguments protocol;
    Strings outputs;
    int32_t seconds;
    bool json, quiet;
} ExtractArguments;

typedef struct {
    const ExtractArguments *arguments;
    Circuit *circuit; // gains the ports of all the pieces
    Pieces pieces;
    ARRAY(PieceLogic) found;
    Logic logic; // of them all
    Error *error;
} Extraction;

// It is easy to name the source that the circuit was built from.
static bool check_is_replaceable(const char *path, Error *error)
{
    return path_ends_with(path, ".aig") || output_is_free_or_marked(path, VERILOG_TEXT_MARK) ||
           fail_input(
               error,
               "-o: %s is Verilog that extract did not write; name another file, or remove it",
               path);
}

static bool check_files(const ExtractArguments *arguments, const char *input, Error *error)
{
    const Strings *paths = &arguments->outputs;
    FilePlan plan = {0};
    bool harmless = open_plan_sources(&plan, input, error);
    for (size_t i = 0; i < paths->count && harmless; i++) {
        const char *path = paths->items[i];
        file_plan_write(&plan, (PlannedOutput){"-o", path, .own_extension = ".v"});
        if (source_kind(path) != SOURCE_VERILOG && !path_ends_with(path, ".aig") &&
            !output_is_in_place(path))
            harmless = fail_input(error, "%s: logic is written as .v or .aig", path);
    }
    if (arguments->json)
        file_plan_write(&plan, (PlannedOutput){"--json", "-"});
    harmless = harmless && file_plan_check(&plan, error);
    file_plan_free(&plan);
    for (size_t i = 0; i < paths->count && harmless; i++)
        harmless =
            check_is_replaceable(paths->items[i], error) && output_probe(paths->items[i], error);
    return harmless;
}

static bool read_logic(Extraction *extraction, Circuit *circuit, bool is_guessed, double deadline)
{
    ARRAY_PUSH(extraction->found, (PieceLogic){circuit, .is_guessed = is_guessed});
    PieceLogic *piece_logic = ARRAY_LAST(extraction->found);
    if (!survey_protocol(circuit, &piece_logic->protocol, deadline, extraction->error))
        return false;
    if (!extract_plainly(circuit, &piece_logic->protocol, deadline, &piece_logic->logic,
                         extraction->error))
        return fail_within(extraction->error, "not decided: ");

    Logic *all = &extraction->logic;
    const size_t first = all->inputs.count;
    for (size_t i = 0; i < piece_logic->logic.inputs.count; i++)
        logic_add_input(all, piece_logic->logic.input_names.items[i]);
    Literals outputs = logic_instantiate(all, &piece_logic->logic,
                                         first ? all->inputs.items + first : all->inputs.items);
    for (size_t i = 0; i < outputs.count; i++)
        logic_add_output(all, piece_logic->logic.output_names.items[i], outputs.items[i]);
    ARRAY_FREE(outputs);
    return true;
}

// Ports with no direction get one by experiment, unless others are already known as inputs and
// outputs.
static bool read_with_ports(Extraction *extraction, double deadline)
{
    Circuit *circuit = extraction->circuit;
    Indices open = {0};
    size_t counts[PORT_DIRECTIONS] = {0};
    for (uint32_t i = 0; i < circuit->ports.count; i++) {
        counts[circuit->ports.items[i].direction]++;
        if (!circuit->ports.items[i].direction && !port_is_inner(&circuit->ports.items[i]))
            ARRAY_PUSH(open, i);
    }
    const bool guesses = open.count && !(counts[PORT_IN] && counts[PORT_OUT]);
    const bool read =
        (!guesses || directions_guess(circuit, &open, false, deadline, extraction->error)) &&
        read_logic(extraction, circuit, guesses, deadline);
    ARRAY_FREE(open);
    return read;
}

// A piece that makes no sense is left out, unless none does.
static bool read_bare(Extraction *extraction, double deadline)
{
    Pieces *pieces = &extraction->pieces;
    if (!pieces_propose(extraction->circuit, pieces, deadline, extraction->error))
        return false;
    for (size_t i = 0; i < pieces->count; i++) {
        Circuit *piece = pieces->items[i];
        if (!read_logic(extraction, piece, true, deadline)) {
            PieceLogic *failed = &extraction->found.items[--extraction->found.count];
            protocol_free(&failed->protocol);
            logic_free(&failed->logic);
            if (!extraction->found.count && i + 1 == pieces->count)
                return false;
            console_note("the piece at %d,%d,%d is left out: %s", XYZ(piece->ports.items->at),
                         extraction->error->message);
            continue;
        }
        for (size_t k = 0; k < piece->ports.count; k++)
            if (!circuit_append_port(extraction->circuit, piece->ports.items[k], extraction->error))
                return false;
    }
    return true;
}

static bool write_logic(Output *output, const void *context, Error *error)
{
    const Extraction *extraction = context;
    if (!path_ends_with(output->name, ".aig"))
        return verilog_text_write(&extraction->logic, extraction->circuit, output->stream, error);
    aiger_write(&extraction->logic, output->stream);
    return true;
}

static bool report(const Extraction *extraction)
{
    const ExtractArguments *arguments = extraction->arguments;
    if (arguments->json) {
        json_t *pieces = json_array();
        for (size_t i = 0; i < extraction->found.count; i++)
            json_array_append_new(pieces, piece_logic_json(&extraction->found.items[i]));
        summary_print_json(json_pack("{s:o}", "pieces", pieces), stdout);
        return true;
    }
    FILE *stream = stdout;
    for (size_t i = 0; i < arguments->outputs.count; i++)
        stream = output_is_stdout(arguments->outputs.items[i]) ? stderr : stream;
    for (size_t i = 0; i < extraction->found.count && !arguments->quiet; i++) {
        fputs(i ? "\n" : "", stream);
        if (!piece_logic_print(&extraction->found.items[i], stream, extraction->error))
            return false;
    }
    return true;
}

static bool extract(const ExtractArguments *arguments, Circuit *circuit, Error *error)
{
    Extraction extraction = {arguments, circuit, .logic = logic_create(), error};
    const double deadline =
        clock_seconds() + (arguments->seconds ? arguments->seconds : PROOF_SECONDS);
    bool done = (circuit->ports.count ? read_with_ports : read_bare)(&extraction, deadline);
    for (size_t i = 0; i < arguments->outputs.count && done; i++)
        done = output_write(arguments->outputs.items[i], write_logic, &extraction, error);
    done = done && report(&extraction);
    for (size_t i = 0; i < extraction.found.count; i++) {
        protocol_free(&extraction.found.items[i].protocol);
        logic_free(&extraction.found.items[i].logic);
    }
    ARRAY_FREE(extraction.found);
    pieces_free(&extraction.pieces);
    logic_free(&extraction.logic);
    return done;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const ExtractArguments *arguments = context;
    const char *path = line->operands.items[0];
    Loaded loaded = {0};
    Error error;
    const bool done = check_files(arguments, path, &error) &&
                      input_load(path, &arguments->loading, &loaded, &error) &&
                      protocol_arguments_apply(&arguments->protocol, loaded.circuit, &error) &&
                      (extract(arguments, loaded.circuit, &error) ||
                       fail_within(&error, "%s: ", load_name(path)));
    loaded_free(&loaded);
    return done ? EXIT_DONE : console_fail(&error);
}

#define FIELD(name) offsetof(ExtractArguments, name)

static const Option options[] = {
    {"output", 'o', "FILE", "write the logic as Verilog (.v) or AIGER (.aig); repeatable",
     option_texts, FIELD(outputs)},
    {"seconds", 0, "N", "when to give up (default 60)", option_seconds, FIELD(seconds)},
    {"json", 0, NULL, "print one JSON object", option_flag, FIELD(json)},
    {"quiet", 'q', NULL, "print no summary", option_flag, FIELD(quiet)},
    {0},
};

const Command command_extract = {
    .name = "extract",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Say what a circuit computes, from its cells alone",
    .groups = (const OptionGroup[]){{"Output", options, 0},
                                    {"Ports and timing", protocol_options, FIELD(protocol)},
                                    LOADING_OPTIONS(ExtractArguments),
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim extract xor.ww", "Print its truth table and formula."},
            {"wwsim extract adder4.vox -o adder.v -o adder.aig",
             "Write its logic for other tools."},
            {0},
        },
    .arguments_size = sizeof(ExtractArguments),
    .run = execute,
};
