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

bool scripts_plan(const ScriptSources *sources, const char *circuit, bool with_goldens,
                  FilePlan *plan, Error *error)
{
    return sources_plan(sources, with_goldens, plan, error) &&
           (!circuit || open_plan_sources(plan, circuit, error));
}

bool scripts_fail_for_filter(const char *filter, Error *error)
{
    return fail_input(error, "no test's name or file matches --filter '%s'", filter);
}
