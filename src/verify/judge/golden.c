#include "verify/judge/golden.h"

#include "circuit/transform.h"
#include "formats/save.h"
#include "os/files.h"
#include "synth/open.h"

// A golden file that does not record its colours is taken to use the circuit's.
static bool load_file(const char *path, const Circuit *circuit, Loaded *loaded, Error *error)
{
    if (!open_circuit(path, &(LoadOptions){0}, loaded, error))
        return false;
    if (loaded->has_settings || !(loaded->format->keeps & KEEPS_SCENERY))
        return true;
    loaded_free(loaded);
    return open_circuit(path, &(LoadOptions){.colors = circuit->scheme}, loaded, error);
}

static bool holds_box_alone(const Step *step, const Circuit *golden)
{
    return step->has_box && vec3_equal(golden->size, box_size(step->box));
}

bool golden_load(const Step *step, const Circuit *actual, Loaded *golden, Diff *diff, Error *error)
{
    if (!load_file(step->path, actual, golden, error))
        return false;
    *diff = (Diff){{golden->circuit, actual}, .within = step->has_box ? &step->box : NULL};
    if (holds_box_alone(step, golden->circuit))
        diff->origins[0] = vec3_scale(step->box.low, -1);
    return true;
}

static bool is_settled(const GoldenUpdate *update, const char *path)
{
    char *resolved = path_resolve(path);
    const bool settled = names_find(update->settled, resolved) != NAME_MISSING;
    free(resolved);
    return settled;
}

static void settle(const GoldenUpdate *update, const char *path)
{
    char *resolved = path_resolve(path);
    names_include(update->settled, span_of(resolved));
    free(resolved);
}

// Why the file must stay as it is, to be freed; or NULL.
static char *find_objection(const GoldenCheck *check, const Loaded *old)
{
    const GoldenUpdate *update = check->update;
    const char *path = check->step->path;
    if (check->test_has_failed)
        return memory_format("the test has already failed");
    char *unprotected = file_plan_path(update->protected_files, &(PlannedOutput){"--update", path},
                                       0, 0, &(Error){0});
    const bool is_protected = !unprotected;
    free(unprotected);
    if (is_protected)
        return memory_format("a circuit line names it");
    if (is_settled(update, path))
        return memory_format("an earlier line expects another state of it");
    if (old->not_carried)
        return memory_format("that would lose %s", old->not_carried);
    return NULL;
}

static bool write_golden(const Circuit *actual, const char *path, const Loaded *old, Error *error)
{
    SaveOptions options = {0};
    if (!save_choose_format(path, NULL, &options, error))
        return false;
    options.replaced = old;
    char *folder = path_folder(path);
    const bool saved =
        folder_create(folder, error) && save_edited(actual, path, &options, NULL, error);
    free(folder);
    return saved;
}

static void patch_cell(void *context, Difference pair)
{
    if (pair.cells[0] != pair.cells[1])
        circuit_set(context, pair.at, pair.cells[1]);
}

// A file that holds more than the box keeps the rest.
static Circuit *updated_part(const GoldenCheck *check, const Circuit *old, const Diff *diff,
                             Error *error)
{
    const Step *step = check->step;
    if (!old || holds_box_alone(step, old) || !box_holds(box_of_size(old->size), step->box.high))
        return circuit_transform(check->actual, step->box, ORIENTATION_UNCHANGED, error);
    Circuit *patched = circuit_copy(old, error);
    if (!patched)
        return NULL;
    diff_visit(diff, patch_cell, patched);
    if (circuit_check(patched, error))
        return patched;
    circuit_destroy(patched);
    return NULL;
}

static bool update_file(const GoldenCheck *check, const Loaded *old, const Diff *diff, Error *error)
{
    if (!check->step->has_box)
        return write_golden(check->actual, check->step->path, old, error);
    Circuit *part = updated_part(check, old->circuit, diff, error);
    const bool written = part && write_golden(part, check->step->path, old, error);
    circuit_destroy(part);
    return written;
}

static bool compare(const GoldenCheck *check, Loaded *golden, Finding *finding, Error *error)
{
    if (!path_exists(check->step->path)) {
        finding->kind = FOUND_MISSING_GOLDEN;
        return true;
    }
    if (!golden_load(check->step, check->actual, golden, &finding->diff, error))
        return false;
    finding->golden = golden;
    finding->diff.uncompared = check->uncompared;
    diff_compare(&finding->diff);
    if (finding->diff.count)
        finding->kind = FOUND_WRONG_STATE;
    return true;
}

bool golden_judge(const GoldenCheck *check, Loaded *golden, Finding *finding, Error *error)
{
    if (!compare(check, golden, finding, error))
        return false;
    if (!check->update)
        return true;
    if (finding->kind != FOUND_NOTHING) {
        finding->not_updated = find_objection(check, golden);
        if (finding->not_updated)
            return true;
        if (!update_file(check, golden, &finding->diff, error))
            return false;
        strings_add(check->update->updated, "%s", check->step->path);
        finding->kind = FOUND_NOTHING;
    }
    settle(check->update, check->step->path);
    return true;
}
