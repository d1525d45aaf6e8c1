#include "cli/options/input.h"

#include "cli/console.h"
#include "os/paths.h"
#include "synth/open.h"

static bool load_and_warn(const char *path, const LoadOptions *options, Loaded *loaded,
                          Error *error)
{
    if (!open_circuit(path, options, loaded, error))
        return false;
    console_warn_all(&loaded->warnings);
    return true;
}

bool input_load_any(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    if (!load_and_warn(path, options, loaded, error))
        return false;
    console_warn_all(&loaded->unused_options);
    return true;
}

bool input_load(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    return input_load_any(path, options, loaded, error) && load_require_sense(path, loaded, error);
}

bool input_load_pair(char *const paths[2], const LoadOptions *options, Loaded loaded[2],
                     Error *error)
{
    for (size_t i = 0; i < 2; i++)
        if (!load_and_warn(paths[i], options, &loaded[i], error) ||
            !load_require_sense(paths[i], &loaded[i], error))
            return false;
    if (loaded[1].unused_options.count)
        console_warn_all(&loaded[0].unused_options);
    return true;
}

bool input_check_alone(const char *path, Error *error)
{
    // Listing the sources may take Yosys seconds, and a terminal or a pipe can harm none of them.
    if (path_is_special("/dev/stdout"))
        return true;
    FilePlan plan = {0};
    const bool harmless = open_plan_sources(&plan, path, error) && file_plan_check(&plan, error);
    file_plan_free(&plan);
    return harmless;
}
