#include "cli/commands/faults/maps.h"
#include "cli/commands/faults/report.h"
#include "cli/commands/faults/subjects.h"
#include "cli/console.h"
#include "cli/options/scripts.h"
#include "cli/options/stepping.h"
#include "cli/progress.h"
#include "cli/summary.h"

enum {
    MOST_RADIUS = 1000
};

typedef struct {
    char *filter, *circuit;
    FaultKind kind;
    int32_t radius, jobs;
    double least_coverage;
    Strings maps;
    ShotArguments shot;
    bool fatal, json, quiet;
} FaultsArguments;

typedef struct {
    const FaultsArguments *arguments;
    ScriptSources sources;
    FilePlan plan;
    Subjects subjects;
    CoverageOptions options;
    Progress progress;
    json_t *circuits;
    bool falls_short;
} Faults;

static bool prepare(Faults *faults, const Strings *paths, Error *error)
{
    const FaultsArguments *arguments = faults->arguments;
    if (arguments->kind == FAULT_SHORT && arguments->radius)
        return fail_input(error, "--radius is for cuts; a short is one cell");
    if (arguments->fatal && arguments->least_coverage > 0)
        return fail_input(
            error, "--fatal wants no fault caught, and --min-coverage many; give one of them");
    if (!scripts_find(paths, &faults->sources, error))
        return false;
    if (!scripts_plan(&faults->sources, arguments->circuit, true, &faults->plan, error) ||
        !maps_plan(&arguments->maps, &faults->plan, error))
        return false;
    const SuiteOptions suite = {faults->options.sim, .engine_count = 1,
                                .substitute.path = arguments->circuit, .filter = arguments->filter};
    if (!subjects_gather(&faults->subjects, &faults->sources, &suite, error))
        return false;
    if (arguments->maps.count && faults->subjects.list.count > 1)
        return fail_input(
            error,
            "-o: a map shows one circuit, and these tests have %zu; name one file, or "
            "use --filter",
            faults->subjects.list.count);
    return maps_check(&arguments->maps, &arguments->shot,
                      faults->subjects.list.items[0].coverage.fault_list.circuit, error);
}

static bool measure(Faults *faults, Subject *subject, Error *error)
{
    const FaultsArguments *arguments = faults->arguments;
    Coverage *coverage = &subject->coverage;
    coverage->fault_list.kind = arguments->kind;
    coverage->fault_list.radius = arguments->radius;
    coverage->seeks_fatal = arguments->fatal;
    faults->progress = progress_start("trial", 0, 1, arguments->quiet);
    if (!coverage_measure(coverage, &faults->options, error))
        return false;
    console_status(NULL);
    const bool falls_short = arguments->fatal
                                 ? coverage->caught_count > 0
                                 : coverage_percent(coverage) < arguments->least_coverage;
    faults->falls_short |= falls_short;
    if (arguments->json) {
        json_t *json = report_json(subject->name, coverage, error);
        if (!json)
            return false;
        json_array_append_new(faults->circuits, json);
    } else if ((falls_short || !arguments->quiet) &&
               !report_print(subject->name, coverage, stdout, error)) {
        return false;
    }
    if (falls_short && !arguments->fatal)
        console_note("%s: %g%% is below --min-coverage %g", subject->name, report_percent(coverage),
                     arguments->least_coverage);
    return maps_write(&arguments->maps, &arguments->shot, coverage, error);
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const FaultsArguments *arguments = context;
    Pool *pool = pool_create(arguments->jobs);
    Faults faults = {
        arguments,
        .options = {pool, stepping_sim_options(&(EngineArguments){0}, pool), progress_report,
                    &faults.progress},
        .circuits = memory_check(json_array()),
    };
    Error error;
    bool done = prepare(&faults, &line->operands, &error);
    for (size_t i = 0; i < faults.subjects.list.count && done; i++)
        done = measure(&faults, &faults.subjects.list.items[i], &error);
    if (done && arguments->json)
        summary_print_json(json_pack("{s:O}", "circuits", faults.circuits), stdout);

    json_decref(faults.circuits);
    subjects_free(&faults.subjects);
    file_plan_free(&faults.plan);
    sources_free(&faults.sources);
    pool_destroy(pool);
    if (!done)
        return console_fail(&error);
    return faults.falls_short ? EXIT_MISMATCH : EXIT_DONE;
}

static bool option_kind(const char *text, void *field, Error *error)
{
    const bool is_short = strcmp(text, "short") == 0;
    *(FaultKind *)field = is_short ? FAULT_SHORT : FAULT_CUT;
    return is_short || strcmp(text, "cut") == 0 ||
           fail_input(error, "'%s' is not cut or short", text);
}

static bool option_radius(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 0, MOST_RADIUS, field, error);
}

static bool option_percent(const char *text, void *field, Error *error)
{
    Span number = span_of(text);
    const bool has_sign = number.size && number.at[number.size - 1] == '%';
    if (has_sign)
        number.size--;
    if (!parse_real_within(number, 0, 100, field, error))
        return false;
    const double percent = *(double *)field;
    if (!has_sign && percent > 0 && percent < 1)
        return fail_input(error, "it is a percentage; write %g, or %g%% if you mean that",
                          100 * percent, percent);
    return true;
}

#define FIELD(name) offsetof(FaultsArguments, name)

static const Option options[] = {
    {"kind", 0, "cut|short",
     "remove each wire cell (the default), or add a conductor at each empty cell that touches two",
     option_kind, FIELD(kind)},
    {"radius", 0, "R", "a hit: remove all wire within R cells on each axis", option_radius,
     FIELD(radius)},
    SCRIPT_OPTIONS(FaultsArguments),
    {"jobs", 'j', "N", "threads (default: one a CPU)", option_threads, FIELD(jobs)},
    {"min-coverage", 0, "PERCENT", "exit with 1 if a circuit's tests catch less", option_percent,
     FIELD(least_coverage)},
    {"fatal", 0, NULL, "report the caught faults, as single points of failure; exit with 1 if any",
     option_flag, FIELD(fatal)},
    {"output", 'o', "FILE",
     "a map of caught and missed faults, as .vox or a rendered .png; repeatable", option_texts,
     FIELD(maps)},
    {"json", 0, NULL, "print the counts and every missed or fatal cell as JSON", option_flag,
     FIELD(json)},
    {"quiet", 'q', NULL, "list only the circuits that fail --min-coverage or --fatal", option_flag,
     FIELD(quiet)},
    {0},
};

const Command command_faults = {
    .name = "faults",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Damage circuits cell by cell, and show what their tests miss, or what is fatal",
    .groups = (const OptionGroup[]){{"Faults", options, 0},
                                    {"A .png map", shot_options, FIELD(shot)},
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim faults xor.wwtest", "List the cuts that no test notices."},
            {"wwsim faults scout.wwtest --filter steers --fatal -o weak.png",
             "Fail if one cut stops it steering, and draw where."},
            {"wwsim faults adder4.wwtest --min-coverage 95", "For a CI job."},
            {0},
        },
    .arguments_size = sizeof(FaultsArguments),
    .run = execute,
};
