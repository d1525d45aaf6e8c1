#include "verify/suite.h"

#include "circuit/limits.h"
#include "os/clock.h"
#include "verify/report/artifacts.h"
#include "verify/report/explain.h"
#include "verify/script/play.h"

// Most runs between two pulses are short, and looking for cycles in them would only cost time.
enum {
    CYCLE_PATIENCE = 4096
};

typedef struct {
    const SuiteOptions *options;
    size_t number;
    FileResult *result;
    const Script *script;
    const Fixture *fixture;
    TestSim sims[ENGINE_COUNT]; // the engines that can run this circuit
    size_t sim_count;
} FixtureRun;

static uint64_t expected_generations(const FixtureRun *run)
{
    uint64_t total = 0;
    for (size_t i = 0; i < run->fixture->tests.count; i++) {
        const Test *test = &run->fixture->tests.items[i];
        if (script_selects(run->script, test, run->options->filter))
            total = MIN(total + test_length(test), LIMIT_GENERATION);
    }
    return total;
}

static bool add_sim(FixtureRun *run, SimOptions options, bool is_last, Error *error)
{
    Sim *sim = sim_create_from_copy(run->fixture->circuit, &options, error);
    if (!sim)
        return false;
    // Of several engines, those too small for this circuit stand aside, unless none would be left.
    Error refusal;
    if ((!is_last || run->sim_count) && !sim_start(sim, &refusal)) {
        strings_add(&run->result->warnings, "%s: %s", run->result->path, refusal.message);
        sim_destroy(sim);
        return true;
    }
    run->sims[run->sim_count++] = (TestSim){sim, options};
    return true;
}

static void remove_sims(FixtureRun *run)
{
    while (run->sim_count)
        sim_destroy(run->sims[--run->sim_count].sim);
}

static bool add_sims(FixtureRun *run, Error *error)
{
    SimOptions options = run->options->sim;
    options.probes_ports = true;
    options.run.expected_generations = expected_generations(run);
    options.run.cycle_patience = CYCLE_PATIENCE;
    for (size_t i = 0; i < run->options->engine_count; i++) {
        options.run.choice.named = run->options->engines[i];
        if (!add_sim(run, options, i + 1 == run->options->engine_count, error))
            return false;
    }
    return true;
}

// Writes nothing if the test passes.
static ErrorKind judge_and_explain(FixtureRun *run, const Test *test, FILE *report)
{
    const SuiteOptions *options = run->options;
    const GoldenUpdate update = {options->protected_files, options->settled, &run->result->updated};
    Explanation explanation = {report, run->result->path, test};
    TestRun test_run = {test,
                        run->sims,
                        .update = options->update ? &update : NULL,
                        .listener = explain_finding,
                        .listener_context = &explanation,
                        .line = test->line};
    if (run->sim_count || add_sims(run, &test_run.error)) {
        test_run.sim_count = run->sim_count;
        test_run_judge(&test_run, run->fixture->circuit);
    }
    explain_outcome(&explanation, &test_run);

    Error error = test_run.error;
    const ArtifactPlace place = {options->artifacts, run->result->path, run->number, report};
    if (test_run.failed && !error.kind && place.folder &&
        !artifacts_write(&place, &test_run, run->fixture->circuit, &error))
        fprintf(report, "%s\n", error.message);
    // An engine may have been left broken, so the next test gets new ones.
    if (error.kind == ERROR_SYSTEM)
        remove_sims(run);
    test_run_free(&test_run);
    return error.kind;
}

static TestResult run_test(FixtureRun *run, const Test *test)
{
    const double start = clock_seconds();
    TextStream stream;
    const ErrorKind kind = judge_and_explain(run, test, text_stream_open(&stream));
    char *report = text_stream_close(&stream);
    const TestResult result = {text_copy(test->name), test->line, clock_seconds() - start,
                               *report ? text_printable(span_of(report)) : NULL, kind};
    free(report);
    return result;
}

static void run_fixture(FixtureRun *run)
{
    for (size_t i = 0; i < run->fixture->tests.count; i++) {
        const Test *test = &run->fixture->tests.items[i];
        if (script_selects(run->script, test, run->options->filter))
            ARRAY_PUSH(run->result->tests, run_test(run, test));
    }
    remove_sims(run);
}

static bool prepare(const ScriptSource *source, Substitute substitute, Script *script,
                    FileResult *result, Error *error)
{
    if (source->failure) {
        *error = *source->failure;
        return false;
    }
    if (!script_parse(source->path, bytes_span(&source->text), substitute, script, error))
        return false;
    size_t tests = 0;
    for (size_t i = 0; i < script->fixtures.count; i++)
        tests += script->fixtures.items[i].tests.count;
    return ARRAY_TRY_RESERVE(result->tests, tests, error);
}

FileResult suite_run_script(const ScriptSource *source, size_t number, const SuiteOptions *options,
                            Script *script)
{
    FileResult result = {.path = source->path};
    Error error;
    const bool ready = prepare(source, options->substitute, script, &result, &error);
    result.warnings = script->warnings;
    script->warnings = (Strings){0};
    if (!ready)
        ARRAY_PUSH(result.tests, (TestResult){text_copy("cannot be run"), 1, 0,
                                              text_printable(span_of(error.message)), error.kind});
    for (size_t i = 0; ready && i < script->fixtures.count; i++)
        run_fixture(&(FixtureRun){options, number, &result, script, &script->fixtures.items[i]});
    return result;
}

FileResult suite_run_file(const ScriptSource *source, size_t number, const SuiteOptions *options)
{
    Script script = {0};
    const FileResult result = suite_run_script(source, number, options, &script);
    script_free(&script);
    return result;
}

void file_result_free(FileResult *result)
{
    for (size_t i = 0; i < result->tests.count; i++) {
        free(result->tests.items[i].name);
        free(result->tests.items[i].report);
    }
    ARRAY_FREE(result->tests);
    strings_free(&result->warnings);
    strings_free(&result->updated);
}
