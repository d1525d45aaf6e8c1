#include "cli/commands/faults/subjects.h"

#include "cli/console.h"
#include "cli/options/scripts.h"

// Loading options may make two circuits of one file.
static bool is_same_circuit(const Subject *subject, const char *resolved_path,
                            const Circuit *circuit)
{
    const Circuit *own = subject->coverage.fault_list.circuit;
    return strcmp(subject->resolved_path, resolved_path) == 0 &&
           vec3_equal(own->size, circuit->size) && own->neighborhood == circuit->neighborhood &&
           circuit_same_cells(own, circuit);
}

static Subject *find_subject(Subjects *subjects, const char *name, const Circuit *circuit)
{
    char *resolved_path = path_resolve(name);
    for (size_t i = 0; i < subjects->list.count; i++) {
        if (is_same_circuit(&subjects->list.items[i], resolved_path, circuit)) {
            free(resolved_path);
            return &subjects->list.items[i];
        }
    }
    ARRAY_PUSH(subjects->list, (Subject){name, resolved_path, {.fault_list = {circuit}}});
    return ARRAY_LAST(subjects->list);
}

static bool add_fixture(Subjects *subjects, const Script *script, const Fixture *fixture,
                        const char *filter, Error *error)
{
    Subject *subject = NULL;
    for (size_t i = 0; i < fixture->tests.count; i++) {
        const Test *test = &fixture->tests.items[i];
        if (!script_selects(script, test, filter))
            continue;
        if (!subject)
            subject = find_subject(subjects, fixture->path, fixture->circuit);
        if (!coverage_add_test(&subject->coverage, fixture->circuit, test, error))
            return false;
    }
    return true;
}

static bool check_passed(const FileResult *result, Error *error)
{
    for (size_t i = 0; i < result->tests.count; i++) {
        const TestResult *test = &result->tests.items[i];
        if (!test->report)
            continue;
        Span report = span_of(test->report);
        const Span first_line = span_take_until(&report, "\n");
        error_set(error, test->kind ? test->kind : ERROR_INPUT, "%.*s", (int)first_line.size,
                  first_line.at);
        if (!test->kind)
            error_prefix(error,
                         "the test '%s' fails with no fault; see 'wwsim test': ", test->name);
        return false;
    }
    return true;
}

bool subjects_gather(Subjects *subjects, const ScriptSources *sources, const SuiteOptions *options,
                     Error *error)
{
    if (!ARRAY_TRY_RESERVE(subjects->scripts, sources->count, error))
        return false;
    for (size_t i = 0; i < sources->count; i++) {
        ARRAY_PUSH(subjects->scripts, (Script){0});
        Script *script = ARRAY_LAST(subjects->scripts);
        FileResult result = suite_run_script(&sources->items[i], i + 1, options, script);
        console_warn_all(&result.warnings);
        const bool passed = check_passed(&result, error);
        file_result_free(&result);
        if (!passed)
            return false;
        for (size_t j = 0; j < script->fixtures.count; j++)
            if (!add_fixture(subjects, script, &script->fixtures.items[j], options->filter, error))
                return false;
    }
    return subjects->list.count || scripts_fail_for_filter(options->filter, error);
}

void subjects_free(Subjects *subjects)
{
    for (size_t i = 0; i < subjects->list.count; i++) {
        coverage_free(&subjects->list.items[i].coverage);
        free(subjects->list.items[i].resolved_path);
    }
    for (size_t i = 0; i < subjects->scripts.count; i++)
        script_free(&subjects->scripts.items[i]);
    ARRAY_FREE(subjects->list);
    ARRAY_FREE(subjects->scripts);
}
