#include "cli/options/input.h"

#include "cli/console.h"

bool input_load_any(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    if (!load_path(path, options, loaded, error))
        return false;
    console_warn_all(&loaded->warnings);
    console_warn_all(&loaded->near_misses);
    return true;
}

bool input_load(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    return input_load_any(path, options, loaded, error) && load_require_wire(path, loaded, error);
}
