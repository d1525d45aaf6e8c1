#include "cli/options/scripts.h"

#include "synth/open.h"

bool scripts_find(const Strings *paths, ScriptSources *sources, Error *error)
{
    for (size_t i = 0; i < MAX(paths->count, 1); i++)
        if (!sources_find(paths->count ? paths->items[i] : ".", sources, error))
            return false;
    if (sources->count)
        return true;
    if (paths->count > 1)
        return fail_input(error, "no .wwtest file was found in those folders");
    return fail_input(error, "no .wwtest file was found in %s",
                      paths->count ? paths->items[0] : "this folder");
}

typedef struct {
    FilePlan *plan;
    bool with_goldens;
} Planner;

static bool plan_input(void *context, NamedFile kind, const char *path, Error *error)
{
    const Planner *planner = context;
    if (kind == NAMED_GOLDEN && !planner->with_goldens)
        return true;
    return open_plan_sources(planner->plan, path, error);
}

bool scripts_plan(const ScriptSources *sources, const char *circuit, bool with_goldens,
                  FilePlan *plan, Error *error)
{
    Planner planner = {plan, with_goldens};
    for (size_t i = 0; i < sources->count; i++) {
        if (!open_plan_sources(plan, sources->items[i].path, error))
            return false;
        if (!source_visit_files(&sources->items[i], plan_input, &planner, error))
            return false;
    }
    return !circuit || open_plan_sources(plan, circuit, error);
}

bool scripts_fail_for_filter(const char *filter, Error *error)
{
    return fail_input(error, "no test's name or file matches --filter '%s'", filter);
}
