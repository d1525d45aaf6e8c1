#include "verify/view_input.h"

#include "synth/open.h"
#include "verify/script/source.h"

bool view_input_is_test(const ViewSource *source)
{
    return path_ends_with(source->path, ".wwtest");
}

bool view_input_plan(const ViewSource *source, FilePlan *plan, Error *error)
{
    if (!open_plan_sources(plan, source->path, error) ||
        !load_plan_options(plan, source->loading, error))
        return false;
    if (!view_input_is_test(source))
        return true;
    ScriptSources scripts = {0};
    const bool planned =
        sources_find(source->path, &scripts, error) && sources_plan(&scripts, true, plan, error);
    sources_free(&scripts);
    return planned;
}

bool view_input_load(const ViewSource *source, const SimOptions *options, ViewInput *input,
                     Error *error)
{
    static const LoadOptions none;
    Loaded *loaded = &input->loaded;
    if (!view_input_is_test(source)) {
        if (source->choice.filter || source->choice.row)
            return fail_input(error, "--filter and --row need a .wwtest file");
        return open_circuit(source->path, source->loading, loaded, error) &&
               load_require_sense(source->path, loaded, error);
    }
    // Both began as zeroed memory, so their padding is alike.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (memcmp(source->loading, &none, sizeof none) != 0)
        return fail_input(error, "a test takes its loading options from its 'circuit' line");
    loaded->has_generation = true;
    return replay_load(source->path, &source->choice, options, &input->replay, &loaded->circuit,
                       &loaded->warnings, error);
}

void view_input_free(ViewInput *input)
{
    loaded_free(&input->loaded);
    replay_free(&input->replay);
}
