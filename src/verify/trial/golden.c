#include "verify/trial/golden.h"

#include "build/open.h"
#include "formats/save.h"
#include "os/files.h"

// A golden file that does not record its colours is taken to use the circuit's.
static bool load_golden(const char *path, const Circuit *circuit, Loaded *loaded, Error *error)
{
    if (!open_circuit(path, &(LoadOptions){0}, loaded, error))
        return false;
    if (loaded->has_settings || !(loaded->format->keeps & KEEPS_SCENERY))
        return true;
    loaded_free(loaded);
    return open_circuit(path, &(LoadOptions){.colors = circuit->scheme}, loaded, error);
}

static bool is_settled(const GoldenUpdate *update, const char *path)
{
    char *resolved = path_resolve(path);
    const bool settled = names_find(update->settled, resolved) != NAME_MISSING;
    free(resolved);
    return settled;
}

static bool settle(const GoldenUpdate *update, const char *path, Error *error)
{
    if (is_settled(update, path))
        return true;
    char *resolved = path_resolve(path);
    const bool added = names_add(update->settled, resolved, error) != NULL;
    free(resolved);
    return added;
}

// Why the file must stay as it is, to be freed; or NULL.
static char *find_objection(const GoldenUpdate *update, const char *path, const Loaded *old)
{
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
    const bool saved = folder_create(folder, error) && save_edited(actual, path, &options, error);
    free(folder);
    return saved;
}

static bool compare(const Circuit *actual, const char *path, Loaded *golden, Finding *finding,
                    Error *error)
{
    if (!path_exists(path)) {
        finding->kind = FOUND_MISSING_GOLDEN;
        return true;
    }
    if (!load_golden(path, actual, golden, error))
        return false;
    finding->golden = golden;
    finding->diff = diff_circuits(golden->circuit, actual, false);
    if (finding->diff.count)
        finding->kind = FOUND_WRONG_STATE;
    return true;
}

bool golden_judge(const Circuit *actual, const char *path, const GoldenUpdate *update,
                  Loaded *golden, Finding *finding, Error *error)
{
    if (!compare(actual, path, golden, finding, error))
        return false;
    if (!update)
        return true;
    if (finding->kind != FOUND_NOTHING) {
        finding->not_updated = find_objection(update, path, golden);
        if (finding->not_updated)
            return true;
        if (!write_golden(actual, path, golden, error))
            return false;
        strings_add(update->updated, "%s", path);
        finding->kind = FOUND_NOTHING;
    }
    return settle(update, path, error);
}
