#include "cli/commands/test/listing.h"
#include "cli/console.h"
#include "cli/options/scripts.h"
#include "cli/options/stepping.h"
#include "os/files.h"
#include "os/output.h"
#include "verify/report/artifacts.h"
#include "verify/report/junit.h"
#include "verify/suite.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    bool all;
    const EngineClass *engine;
} EngineOrAll;

typedef struct {
    EngineOrAll choice;
    EngineArguments engine;
    char *filter, *circuit, *junit, *artifacts;
    int32_t jobs;
    bool update, tap, json, quiet;
} TestArguments;

typedef struct {
    SuiteOptions options;
    int32_t threads_a_job;
    ScriptSources files;
    FilePlan plan, protected_files; // the second leaves out the golden files
    Names settled;
    FileResult *results; // `path` is set once a file is done

    pthread_mutex_t printing;
    size_t printed;
    Listing report;
} Testing;

static void choose_engines(const TestArguments *arguments, SuiteOptions *options)
{
    if (!arguments->choice.all) {
        options->engines[options->engine_count++] = arguments->choice.engine;
        return;
    }
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        char device[256];
        Error error;
        if (engine_is_usable(engine_classes[i], &options->sim.run.engine_options, device, &error))
            options->engines[options->engine_count++] = engine_classes[i];
        else
            console_warn("%s", error.message);
    }
}

static bool plan_files(Testing *testing, const TestArguments *arguments, Error *error)
{
    // Every file that is so named would be taken for a test the next time.
    if (arguments->junit && path_ends_with(arguments->junit, ".wwtest"))
        return fail_input(error, "--junit: %s would replace a test; name an .xml file",
                          arguments->junit);
    if (!scripts_plan(&testing->files, arguments->circuit, true, &testing->plan, error))
        return false;
    if (arguments->update &&
        !scripts_plan(&testing->files, arguments->circuit, false, &testing->protected_files, error))
        return false;
    if (arguments->json)
        file_plan_write(&testing->plan, (PlannedOutput){"--json", "-"});
    file_plan_write(&testing->plan,
                    (PlannedOutput){"--junit", arguments->junit, .is_report = true});
    file_plan_write(&testing->plan,
                    (PlannedOutput){"--artifacts", arguments->artifacts, .names = ARTIFACT_NAMES});
    return file_plan_check(&testing->plan, error);
}

static bool prepare(Testing *testing, const TestArguments *arguments, const Strings *paths,
                    Error *error)
{
    if (arguments->json && arguments->tap)
        return fail_input(error, "give --json or --tap, not both");
    if (!scripts_find(paths, &testing->files, error) || !plan_files(testing, arguments, error))
        return false;
    char device[256];
    const EngineClass *named = arguments->choice.engine;
    if (named && !engine_is_usable(named, &testing->options.sim.run.engine_options, device, error))
        return false;
    if (arguments->artifacts && !folder_create(arguments->artifacts, error))
        return false;
    if (arguments->junit && !output_probe(arguments->junit, error))
        return false;
    choose_engines(arguments, &testing->options);
    return true;
}

static void run_file(void *context, size_t index)
{
    Testing *testing = context;
    SuiteOptions options = testing->options;
    options.sim.run.engine_options.pool = pool_create(testing->threads_a_job);
    const FileResult result = suite_run_file(&testing->files.items[index], index + 1, &options);
    pool_destroy(options.sim.run.engine_options.pool);

    // Results appear as soon as they can, but always in the files' order.
    pthread_mutex_lock(&testing->printing);
    testing->results[index] = result;
    while (testing->printed < testing->files.count && testing->results[testing->printed].path)
        listing_add_file(&testing->report, &testing->results[testing->printed++]);
    pthread_mutex_unlock(&testing->printing);
}

static void run_files(Testing *testing, const TestArguments *arguments, int32_t threads)
{
    // GL belongs to the main thread, and one device gains nothing from several jobs.
    const EngineClass *first = testing->options.engines[0];
    const bool uses_gl = first ? first->uses_gl : arguments->engine.device.given;
    const int32_t wanted = arguments->jobs ? arguments->jobs : threads;
    // Files may share a golden file, and must then take turns to update it.
    const int32_t jobs =
        uses_gl || arguments->update ? 1 : (int32_t)MIN((size_t)wanted, testing->files.count);
    testing->threads_a_job = MAX(threads / jobs, 1);
    testing->options.sim.run.choice.cpu_only = jobs > 1;
    testing->options.sim.run.engine_options.jobs = jobs;

    Pool *pool = pool_create(jobs);
    testing->results = memory_zeroed(testing->files.count, sizeof *testing->results);
    listing_begin(&testing->report);
    pool_run(pool, testing->files.count, run_file, testing);
    pool_destroy(pool);
}

static ExitCode conclude(const Testing *testing, const TestArguments *arguments)
{
    const Listing *report = &testing->report;
    ExitCode code = report->code;
    Error error;
    if (!report->passed && !report->failed) {
        scripts_fail_for_filter(arguments->filter, &error);
        code = console_fail(&error);
    }
    if (arguments->junit &&
        !junit_write(arguments->junit, testing->results, testing->files.count, &error))
        code = console_fail(&error);
    listing_end(report);
    return code;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const TestArguments *arguments = context;
    Pool *pool = pool_create(arguments->engine.threads);
    Testing testing = {
        .options = {.sim = stepping_sim_options(&arguments->engine, pool),
                    .substitute.path = arguments->circuit,
                    .filter = arguments->filter,
                    .artifacts = arguments->artifacts,
                    .update = arguments->update,
                    .protected_files = &testing.protected_files,
                    .settled = &testing.settled},
        .printing = PTHREAD_MUTEX_INITIALIZER,
        .report = {arguments->junit && output_is_stdout(arguments->junit) ? stderr : stdout,
                   arguments->tap, arguments->json, arguments->quiet},
    };
    Error error;
    const bool ready = prepare(&testing, arguments, &line->operands, &error);
    if (ready)
        run_files(&testing, arguments, pool_threads(pool));
    const ExitCode code = ready ? conclude(&testing, arguments) : console_fail(&error);

    for (size_t i = 0; ready && i < testing.files.count; i++)
        file_result_free(&testing.results[i]);
    free(testing.results);
    sources_free(&testing.files);
    file_plan_free(&testing.plan);
    file_plan_free(&testing.protected_files);
    names_free(&testing.settled);
    pool_destroy(pool);
    return code;
}

static bool option_engine_or_all(const char *text, void *field, Error *error)
{
    EngineOrAll *choice = field;
    *choice = (EngineOrAll){.all = strcmp(text, "all") == 0};
    return choice->all || option_engine(text, &choice->engine, error);
}

#define FIELD(name) offsetof(TestArguments, name)

static const Option options[] = {
    {"engine", 0, ENGINE_NAMES "|all",
     "what steps the circuits; with all, every usable engine must agree", option_engine_or_all,
     FIELD(choice)},
    SCRIPT_OPTIONS(TestArguments),
    {"jobs", 'j', "N",
     "files to run at once (default: one a CPU; GL engines and --update take one at a time)",
     option_threads, FIELD(jobs)},
    {"update", 0, NULL, "write the golden files that are missing or differ", option_flag,
     FIELD(update)},
    {"tap", 0, NULL, "print the results as TAP", option_flag, FIELD(tap)},
    {"json", 0, NULL, "print the results as JSON", option_flag, FIELD(json)},
    {"junit", 0, "FILE", "also write the results as JUnit XML", option_text, FIELD(junit)},
    {"artifacts", 0, "DIR",
     "for each failure, keep the state, a picture of the difference, a VCD and a page that replays "
     "it",
     option_text, FIELD(artifacts)},
    {"quiet", 'q', NULL, "list only the tests that fail", option_flag, FIELD(quiet)},
    {0},
};

const Command command_test = {
    .name = "test",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Run .wwtest files; folders are searched, by default this one",
    .groups = (const OptionGroup[]){{"Testing", options, 0},
                                    {"Tuning", engine_tuning_options, FIELD(engine)},
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim test", "Run every test below this folder."},
            {"wwsim test xor.wwtest --engine all", "Check one file on every engine."},
            {"wwsim test --junit report.xml --artifacts failures", "For a CI job."},
            {0},
        },
    .arguments_size = sizeof(TestArguments),
    .run = execute,
};
