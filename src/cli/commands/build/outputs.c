#include "cli/commands/build/outputs.h"

#include "cli/commands/build/test_file.h"
#include "cli/console.h"
#include "os/output.h"
#include "synth/open.h"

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

static bool check_test_is_replaceable(const char *path, Error *error)
{
    char *additions = test_file_read_additions(path, error);
    const bool is_replaceable = additions;
    free(additions);
    return is_replaceable;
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
    file_plan_write(plan, (PlannedOutput){"--test", arguments->test, .own_extension = ".wwtest"});
    if (arguments->json)
        file_plan_write(plan, (PlannedOutput){"--json", "-"});
    for (size_t i = 0; i < sources->count; i++)
        if (!open_plan_sources(plan, sources->items[i], error))
            return false;
    if ((arguments->inside && !open_plan_sources(plan, arguments->inside, error)) ||
        !file_plan_check_writable(plan, error))
        return false;
    return !arguments->test || check_test_is_replaceable(arguments->test, error);
}

bool build_outputs_protect(BuildOutputs *outputs, const Strings *files_read, Error *error)
{
    for (size_t i = 0; i < files_read->count; i++)
        if (!file_plan_read(&outputs->plan, files_read->items[i], error))
            return false;
    return file_plan_check(&outputs->plan, error);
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

bool build_outputs_write(const BuildOutputs *outputs, const Product *product, Error *error)
{
    const Circuit *circuit = product->circuit;
    const Strings *paths = &outputs->arguments->outputs;
    for (size_t i = 0; i < paths->count; i++)
        if (!save_fits(circuit, &outputs->saves[i], error))
            return fail_within(error, "%s: ", paths->items[i]);
    for (size_t i = 0; i < paths->count; i++)
        if (!write_circuit(circuit, paths->items[i], &outputs->saves[i], error))
            return false;
    const char *test = outputs->arguments->test;
    if (!test)
        return true;
    TextStream stream;
    bool written = check_write(&product->check, circuit, text_stream_open(&stream), error);
    char *text = text_stream_close(&stream);
    written = written && test_file_write(test, outputs->tested, span_of(text), error);
    free(text);
    return written;
}

void build_outputs_free(BuildOutputs *outputs)
{
    file_plan_free(&outputs->plan);
    free(outputs->saves);
}
