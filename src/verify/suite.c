#include "verify/suite.h"

#include "circuit/ports.h"
#include "os/clock.h"
#include "os/files.h"
#include "verify/report/artifacts.h"

#include <string.h>

// Most runs between two pulses are short, and looking for cycles in them would only cost time.
enum {
    CYCLE_PATIENCE = 4096
};

static bool search(const char *path, Map *visited, Strings *files, Error *error)
{
    if (!path_is_folder(path)) {
        strings_add(files, "%s", path);
        return true;
    }
    // A link may lead back up.
    const FileStamp folder = file_stamp(path);
    if (map_get(visited, folder))
        return true;
    map_put(visited, folder, true);
    Strings entries = {0};
    bool listed = folder_list(path, &entries, error);
    for (size_t i = 0; i < entries.count && listed; i++) {
        const char *entry = entries.items[i];
        if (path_is_folder(entry) || path_ends_with(entry, ".wwtest"))
            listed = search(entry, visited, files, error);
    }
    strings_free(&entries);
    return listed;
}

bool suite_find(const char *path, Strings *files, Error *error)
{
    Map visited = {0};
    const bool listed = search(path, &visited, files, error);
    map_free(&visited);
    return listed;
}

typedef struct {
    const SuiteOptions *options;
    size_t number;
    FileResult *result;
    const Rig *rig;
    Sim *sims[COUNT_OF(engine_classes)]; // of the engines that can run this circuit
    size_t sim_count;
} RigRun;

static bool same_traces(const Sim *a, const Sim *b)
{
    // Lists can be compared only as far as no cycle was skipped; counts always.
    const bool listed = !a->trace.repeats.count && !b->trace.repeats.count;
    for (size_t i = 0; listed && i < a->trace.firings.count; i++) {
        const Firing firing = a->trace.firings.items[i];
        if (!trace_fired(&b->trace, firing.probe, firing.generation, firing.generation))
            return false;
    }
    for (size_t port = 0; port < a->circuit->ports.count; port++)
        if (trace_count(&a->trace, port, 0) != trace_count(&b->trace, port, 0))
            return false;
    return true;
}

static bool agrees(Trial *trial, Sim *first)
{
    Sim *sim = trial->sim;
    if (!sim_sync(first, &trial->error) || !sim_sync(sim, &trial->error))
        return false;
    return (circuit_same_cells(first->circuit, sim->circuit) && same_traces(first, sim)) ||
           trial_fail(trial, "the engines %s and %s disagree\n", first->options.engine->name,
                      sim->options.engine->name);
}

static TestResult run_test(const RigRun *run, const Test *test)
{
    const SuiteOptions *options = run->options;
    const double start = clock_seconds();
    char *report = NULL;
    size_t report_size;
    Trial trial = {
        run->result->path, test,
        .golden = {options->update, &options->circuits, options->settled, &run->result->updated},
        .report = memory_check(open_memstream(&report, &report_size))};
    bool passed = true;
    for (size_t i = 0; i < run->sim_count && passed; i++) {
        trial.sim = run->sims[i];
        passed = trial_run(&trial, run->rig->circuit) && (i == 0 || agrees(&trial, run->sims[0]));
        trial.golden.update = false; // the other engines must match what the first one wrote
        if (!passed && options->engine_count > 1)
            fprintf(trial.report, "on engine %s\n", trial.sim->options.engine->name);
    }
    if (!passed && !trial.error.fault && options->artifacts)
        artifacts_write(options->artifacts, run->number, &trial, run->rig->circuit);
    if (trial.error.fault)
        trial_report(&trial, "%s\n", trial.error.message);
    fclose(trial.report);

    const TestResult result = {span_copy(span_of(test->name)), test->line, clock_seconds() - start,
                               passed ? NULL : text_printable(span_of(memory_check(report))),
                               trial.error.fault};
    free(report);
    circuit_destroy(trial.expected);
    return result;
}

static bool is_selected(const RigRun *run, const Test *test)
{
    const char *filter = run->options->filter;
    return !filter || strstr(test->name, filter) || strstr(run->result->path, filter);
}

static uint64_t expected_generations(const Rig *rig)
{
    double total = 0;
    for (size_t i = 0; i < rig->tests.count; i++) {
        const Table *table = &rig->tests.items[i].table;
        total += (double)rig->tests.items[i].generations +
                 (double)table->row_lines.count *
                     (double)(table->every ? table->every : table->latency.last);
    }
    return (uint64_t)MIN(total, (double)INT32_MAX);
}

static void create_sims(RigRun *run, SimOptions options)
{
    const size_t count = run->options->engine_count;
    options.expected_generations = expected_generations(run->rig);
    options.cycle_patience = CYCLE_PATIENCE;
    for (size_t i = 0; i < count; i++) {
        options.engine = run->options->engines[i];
        Sim *sim = sim_create(circuit_copy(run->rig->circuit), &options);
        Error error;
        // Of several engines, those too small for this circuit stand aside. The last has to try.
        if (i + 1 < count && !sim_start(sim, &error)) {
            strings_add(&run->result->warnings, "%s: %s", run->result->path, error.message);
            sim_destroy(sim);
        } else {
            run->sims[run->sim_count++] = sim;
        }
    }
}

static void run_rig(RigRun *run)
{
    SimOptions options = run->options->sim;
    Vec3 *probes = ports_positions(run->rig->circuit);
    options.engine_options.probes = probes;
    options.engine_options.probe_count = run->rig->circuit->ports.count;
    for (size_t i = 0; i < run->rig->tests.count; i++) {
        const Test *test = &run->rig->tests.items[i];
        if (!is_selected(run, test))
            continue;
        if (!run->sim_count)
            create_sims(run, options);
        ARRAY_PUSH(run->result->tests, run_test(run, test));
    }
    for (size_t i = 0; i < run->sim_count; i++)
        sim_destroy(run->sims[i]);
    free(probes);
}

FileResult suite_run_file(const char *path, size_t number, const SuiteOptions *options)
{
    FileResult result = {.path = path};
    Script script;
    Error error;
    const bool loaded = script_load(path, &script, &error);
    result.warnings = script.warnings;
    script.warnings = (Strings){0};
    if (!loaded)
        ARRAY_PUSH(result.tests, (TestResult){span_copy(span_of("cannot be run")), 1, 0,
                                              text_printable(span_of(error.message)), error.fault});
    for (size_t i = 0; loaded && i < script.rigs.count; i++)
        run_rig(&(RigRun){options, number, &result, &script.rigs.items[i]});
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
