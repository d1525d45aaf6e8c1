// `expect state FILE`, and --update.
#include "verify/trial/trial.h"

#include "circuit/ports.h"
#include "formats/load.h"
#include "formats/save.h"
#include "os/files.h"
#include "verify/diff.h"

#include <inttypes.h>

// A golden file that does not record its colours is taken to use the circuit's.
static bool load_golden(const char *path, const Circuit *circuit, Loaded *loaded, Error *error)
{
    if (!load_path(path, &(LoadOptions){0}, loaded, error))
        return false;
    if (loaded->has_settings || !(loaded->format->keeps & KEEPS_SCENERY))
        return true;
    loaded_free(loaded);
    return load_path(path, &(LoadOptions){.colors = circuit->scheme}, loaded, error);
}

static bool is_among(const char *path, const Strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (path_same_file(path, paths->items[i]))
            return true;
    return false;
}

static bool update_golden(Trial *trial, const char *path, const Loaded *old)
{
    Error *error = &trial->error;
    if (is_among(path, trial->golden.circuits))
        return trial_fail(trial, "--update does not write %s, because a circuit line names it\n",
                          path);
    if (is_among(path, trial->golden.settled))
        return trial_fail(
            trial,
            "--update does not write %s, because an earlier line expects another state of it\n",
            path);
    if (old->not_carried)
        return trial_fail(trial, "--update does not write %s, because that would lose its %s\n",
                          path, old->not_carried);

    SaveOptions options = {0};
    Strings warnings = {0};
    Circuit *state = circuit_copy(trial->sim->circuit);
    char *folder = path_folder(path);
    ports_drop_loose(state);
    bool saved = save_choose_format(path, NULL, &options, error) && folder_create(folder, error);
    options.comments = old->format == options.format ? &old->comments : NULL;
    saved = saved && save_path(state, path, &options, &warnings, error);
    if (saved)
        strings_add(trial->golden.updated, "%s", path);
    free(folder);
    circuit_destroy(state);
    strings_free(&warnings);
    return saved;
}

static void report_lines(Trial *trial, const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        fprintf(trial->report, "%s\n", lines->items[i]);
}

static bool compare_golden(Trial *trial, const char *path, Loaded *golden)
{
    const Circuit *actual = trial->sim->circuit;
    const Diff diff = diff_circuits(golden->circuit, actual, false);
    if (!diff.count || (trial->golden.update && update_golden(trial, path, golden)))
        return true;
    trial_report(trial, "at generation %" PRIu64 ", %" PRIu64 " cell%s from %s\n",
                 actual->generation, diff.count, diff.count == 1 ? " differs" : "s differ", path);
    diff_list(&diff, (const char *const[]){"expected", "actual"}, trial->report);
    report_lines(trial, &golden->warnings);
    report_lines(trial, &golden->near_misses);
    trial->expected = golden->circuit;
    golden->circuit = NULL;
    return false;
}

static bool match_golden(Trial *trial, const char *path)
{
    Loaded golden = {0};
    if (!path_exists(path))
        return trial->golden.update
                   ? update_golden(trial, path, &golden)
                   : trial_fail(trial, "the golden file %s is missing; --update writes it\n", path);
    const bool same = load_golden(path, trial->sim->circuit, &golden, &trial->error) &&
                      compare_golden(trial, path, &golden);
    loaded_free(&golden);
    return same;
}

bool trial_expect_state(Trial *trial, const char *path)
{
    const bool matched = match_golden(trial, path);
    if (matched && trial->golden.update)
        strings_add(trial->golden.settled, "%s", path);
    return matched;
}
