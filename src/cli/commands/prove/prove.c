#include "cli/commands/prove/report.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/options/protocol.h"
#include "os/clock.h"
#include "os/output.h"
#include "synth/open.h"

typedef struct {
    LoadOptions loading;
    ProtocolArguments protocol;
    VerilogSources sources;
    char *test;
    int32_t seconds;
    bool json, quiet;
} ProveArguments;

static bool check_test_is_replaceable(const char *path, Error *error)
{
    return output_is_free_or_marked(path, PROVE_TEST_MARK) ||
           fail_input(error,
                      "-o: %s is not a test that prove wrote; name another file, or remove it",
                      path);
}

static bool check_files(const ProveArguments *arguments, const Strings *operands, Error *error)
{
    const char *test = arguments->test;
    if (source_kind(operands->items[0]) != SOURCE_DESIGN)
        return fail_input(
            error, "the circuit comes first, and then what it should equal: wwsim prove CIRCUIT %s",
            operands->items[0]);
    if (test && !path_ends_with(test, ".wwtest") && !output_is_in_place(test))
        return fail_input(error, "%s: the inputs that differ are written as a .wwtest", test);
    if (test && path_is_stream(operands->items[0]))
        return fail_input(error, "-o needs a circuit that a test can name, and not standard input");
    FilePlan plan = {0};
    file_plan_write(&plan, (PlannedOutput){"-o", test, .own_extension = ".wwtest"});
    if (arguments->json)
        file_plan_write(&plan, (PlannedOutput){"--json", "-"});
    bool harmless = true;
    for (size_t i = 0; i < operands->count && harmless; i++)
        harmless = open_plan_sources(&plan, operands->items[i], error);
    harmless = harmless && file_plan_check(&plan, error);
    file_plan_free(&plan);
    return harmless &&
           (!test || (check_test_is_replaceable(test, error) && output_probe(test, error)));
}

static bool conclude(const ProveArguments *arguments, const CommandLine *line, const Proof *proof,
                     uint64_t saved, Error *error)
{
    const char *test = arguments->test;
    if (test && proof->verdict == VERDICT_DIFFERS &&
        !prove_write_test(proof, line, saved, test, error))
        return false;
    if (arguments->json)
        return prove_report_json(proof, error);
    if (arguments->quiet && proof->verdict != VERDICT_UNDECIDED)
        return true;
    const bool to_errors = proof->verdict == VERDICT_UNDECIDED || (test && output_is_stdout(test));
    return prove_report(proof, line, to_errors ? stderr : stdout, error);
}

static ExitCode execute(void *context, const CommandLine *line)
{
    static const ExitCode codes[] = {[VERDICT_UNDECIDED] = EXIT_SYSTEM,
                                     [VERDICT_EQUAL] = EXIT_DONE,
                                     [VERDICT_DIFFERS] = EXIT_MISMATCH};
    const ProveArguments *arguments = context;
    VerilogSources sources = arguments->sources;
    sources.files = &(Strings){line->operands.items + 1, line->operands.count - 1};
    Loaded loaded = {0};
    Specification specification = {0};
    Proof proof = {0};
    const double seconds = arguments->seconds ? arguments->seconds : PROOF_SECONDS;
    const double deadline = clock_seconds() + seconds;
    Error error;
    bool done = check_files(arguments, &line->operands, &error) &&
                input_load(line->operands.items[0], &arguments->loading, &loaded, &error) &&
                protocol_arguments_apply(&arguments->protocol, loaded.circuit, &error) &&
                specification_load(&specification, &sources, seconds, &error);
    console_warn_all(&specification.warnings);
    done = done &&
           prove(loaded.circuit, &specification,
                 specification.circuit ? deadline - clock_seconds() : seconds, &proof, &error) &&
           conclude(arguments, line, &proof, loaded.circuit->generation, &error);
    const ExitCode code = done ? codes[proof.verdict] : console_fail(&error);
    proof_free(&proof);
    specification_free(&specification);
    loaded_free(&loaded);
    return code;
}

#define FIELD(name) offsetof(ProveArguments, name)

static const Option options[] = {
    {"output", 'o', "FILE", "if they differ, write the inputs that show it as a .wwtest",
     option_text, FIELD(test)},
    {"seconds", 0, "N", "when to give up (default 60)", option_seconds, FIELD(seconds)},
    {"json", 0, NULL, "print one JSON object", option_flag, FIELD(json)},
    {"quiet", 'q', NULL, "only set the exit code", option_flag, FIELD(quiet)},
    {0},
};

const Command command_prove = {
    .name = "prove",
    .operands = "CIRCUIT SPEC...",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .summary = "Prove that a circuit equals Verilog, a design or another circuit",
    .groups = (const OptionGroup[]){{"Proving", options, 0},
                                    {"Verilog", source_options, FIELD(sources)},
                                    {"Ports and timing", protocol_options, FIELD(protocol)},
                                    LOADING_OPTIONS(ProveArguments),
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim prove compact-multiplier.vox compact-multiplier.v",
             "Prove the cells equal to their source."},
            {"wwsim prove or.ww xor.ww -o differs.wwtest",
             "Find inputs for which two circuits differ, and keep them as a test."},
            {0},
        },
    .arguments_size = sizeof(ProveArguments),
    .run = execute,
};
