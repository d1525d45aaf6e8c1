#include "cli/commands/build/outputs.h"

#include "build/open.h"
#include "cli/console.h"
#include "os/output.h"

#define TEST_MARK "// Written by wwsim build."

static bool plan_circuit(BuildOutputs *outputs, size_t index, Error *error)
{
    const char *path = outputs->arguments->outputs.items[index];
    SaveOptions *save = &outputs->saves[index];
    if (!save_choose_format(path, outputs->arguments->format, save, error))
        return false;
    file_plan_write(&outputs->plan, (PlannedOutput){"-o", path});
    if (!outputs->tested && save->format->keeps & KEEPS_PORTS && !output_is_in_place(path))
        outputs->tested = path;
    return true;
}

// --test is easily taken to mean "run this test", and the user's own must survive that.
static bool check_test_is_replaceable(const char *path, Error *error)
{
    if (!path || output_is_in_place(path))
        return true;
    Bytes text = {0};
    const bool is_foreign = file_read(path, &text, &(Error){0}) && text.count &&
                            !span_starts(bytes_span(&text), TEST_MARK);
    ARRAY_FREE(text);
    if (!is_foreign)
        return true;
    return fail_input(error,
                      "--test writes a file, and %s is not one that it wrote; name another. To run "
                      "a test, use 'wwsim test'",
                      path);
}

bool build_outputs_plan(BuildOutputs *outputs, const BuildArguments *arguments,
                        const Strings *sources, const char *design, Error *error)
{
    *outputs = (BuildOutputs){
        arguments, .saves = memory_zeroed(arguments->outputs.count + 1, sizeof(SaveOptions))};
    FilePlan *plan = &outputs->plan;
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (!plan_circuit(outputs, i, error))
            return false;
    if (!outputs->tested && design && !path_is_stream(design))
        outputs->tested = design;
    if (arguments->test && !outputs->tested)
        return fail_input(error, "--test needs a circuit to name; add -o with a .vox or .ww file");
    file_plan_write(plan, (PlannedOutput){"--test", arguments->test});
    if (arguments->json)
        file_plan_write(plan, (PlannedOutput){"--json", "-"});
    for (size_t i = 0; i < sources->count; i++)
        if (!open_plan_sources(plan, sources->items[i], error))
            return false;
    if (!file_plan_check(plan, error))
        return false;
    for (size_t i = 0; i < plan->outputs.count; i++)
        if (!output_probe(plan->outputs.items[i].path, error))
            return false;
    return check_test_is_replaceable(arguments->test, error);
}

static bool write_circuit(const Circuit *circuit, const char *path, const SaveOptions *save,
                          Error *error)
{
    Strings warnings = {0};
    save_warn_of_loss(circuit, save->format, &warnings);
    const bool written = save_path(circuit, path, save, &warnings, error);
    console_warn_all(&warnings);
    strings_free(&warnings);
    return written;
}

static bool write_tests(const BuildOutputs *outputs, Span tests, Error *error)
{
    const char *path = outputs->arguments->test;
    Output output;
    if (!output_open(&output, path, error))
        return false;
    char *circuit = path_relative(output_is_in_place(path) ? "here" : path, outputs->tested);
    fprintf(output.stream, TEST_MARK "\ncircuit ");
    if (*circuit == '-')
        fputs("./", output.stream);
    text_write_word(output.stream, circuit);
    free(circuit);
    fputc('\n', output.stream);
    fwrite(tests.at, 1, tests.size, output.stream);
    return output_finish(&output, error);
}

bool build_outputs_write(const BuildOutputs *outputs, const Circuit *circuit, Span tests,
                         Error *error)
{
    const Strings *paths = &outputs->arguments->outputs;
    for (size_t i = 0; i < paths->count; i++)
        if (!save_fits(circuit, &outputs->saves[i], error))
            return fail_within(error, "%s: ", paths->items[i]);
    for (size_t i = 0; i < paths->count; i++)
        if (!write_circuit(circuit, paths->items[i], &outputs->saves[i], error))
            return false;
    return !outputs->arguments->test || write_tests(outputs, tests, error);
}

void build_outputs_free(BuildOutputs *outputs)
{
    file_plan_free(&outputs->plan);
    free(outputs->saves);
}
